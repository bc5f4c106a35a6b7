import { defineConfig } from "vitest/config";

export default defineConfig({
  ssr: { resolve: { conditions: ["source"] } },
  test: {
    server: { deps: { external: [/\/dist\//] } },
    include: ["{packages,apps}/*/test/**/*.test.ts", "test/**/*.test.ts"],
    maxWorkers: "100%",
    testTimeout: 120_000,
  },
});
