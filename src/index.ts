export * from "@flatplane/isolate";
