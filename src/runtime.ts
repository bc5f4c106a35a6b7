export * from "@flatplane/event-loop";
export * from "@flatplane/runtime";
