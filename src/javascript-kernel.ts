export * from "@flatplane/isolate/javascript-kernel";
