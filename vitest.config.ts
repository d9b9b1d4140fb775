import { defineConfig } from "vitest/config";

const setupFiles = ["test/setup.ts"];

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "quick",
          include: ["test/**/*.test.ts"],
          exclude: ["test/{slow,spark,next,clients}/**"],
          setupFiles,
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: "slow",
          include: ["test/slow/**/*.test.ts"],
          setupFiles,
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
      { test: { name: "spark", include: ["test/spark/*.test.ts"], testTimeout: 600_000 } },
      { test: { name: "next", include: ["test/next/*.test.ts"], testTimeout: 600_000, hookTimeout: 600_000 } },
      {
        test: { name: "clients", include: ["test/clients/*.test.ts"], testTimeout: 600_000, hookTimeout: 600_000 },
      },
    ],
  },
});
