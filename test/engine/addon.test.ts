// Other tests run on whatever the addon offers. These show what that is, and what this machine leaves untested.
import { expect, onTestFinished, test, vi } from "vitest";
import { openBackend } from "../../src/engine/open-backend.ts";
import { NOT_ON_THIS_PROCESSOR } from "../refuse-skips.ts";
import { HAS_ADDON, INSTRUCTION_SETS } from "./backends.ts";

test.runIf(HAS_ADDON)("the addon loads, and is the default back end", async () => {
  vi.stubEnv("LAMINER_BACKEND", undefined).stubEnv("LAMINER_ISA", undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect((await openBackend()).description).toBe(`native (${INSTRUCTION_SETS[0]})`);
});

for (const set of process.arch === "x64" ? ["baseline", "avx2", "avx512", "vnni", "bf16"] : ["neon", "dotprod"]) {
  const isOffered = INSTRUCTION_SETS.includes(set);
  test.runIf(isOffered)(
    `LAMINER_ISA chooses ${set} ${isOffered || !HAS_ADDON ? "" : NOT_ON_THIS_PROCESSOR}`,
    async () => {
      vi.stubEnv("LAMINER_ISA", set);
      onTestFinished(() => void vi.unstubAllEnvs());
      expect((await openBackend({ backend: "native" })).description).toBe(`native (${set})`);
    },
  );
}
