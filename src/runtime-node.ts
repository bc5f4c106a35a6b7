export * from "@flatplane/event-loop/node";
export * from "@flatplane/runtime/node";
