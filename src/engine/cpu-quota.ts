// Node 20's `availableParallelism` knows nothing of cgroups. From libuv 1.49 it reads them, but some releases miss a
// parent's quota or one below a core, so they are read here on every version.
import { readFileSync } from "node:fs";
import { posix } from "node:path";

/** Empty where there is no such file, as on any system but Linux. */
function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** Whole cores, at least one, that this process's cgroup and those above it allow. Infinity if none sets a limit. */
export function cpuQuota(read = readOrEmpty): number {
  const quotas = groupFolders(read).map((folder) => {
    const v2 = read(`${folder}/cpu.max`);
    const fields = v2 ? v2.split(" ") : [read(`${folder}/cpu.cfs_quota_us`), read(`${folder}/cpu.cfs_period_us`)];
    const [time, period] = fields.map(Number);
    return time > 0 ? time / period : Infinity; // no limit is "max" in v2 and -1 in v1
  });
  return Math.max(1, Math.floor(Math.min(...quotas)));
}

function groupFolders(read: (path: string) => string): string[] {
  const groups = read("/proc/self/cgroup");
  const v1 = /^\d+:(?:[^:]*,)?cpu(?:,[^:]*)?:(.*)$/m.exec(groups);
  const group = (v1 ?? /^0::(.*)$/m.exec(groups))?.[1];
  if (group === undefined) return [];
  const isOurs = v1 ? / - cgroup \S+ (\S*,)?cpu(,|$)/ : / - cgroup2 /;
  const mounts = read("/proc/self/mountinfo").split("\n");
  return mounts
    .filter((mount) => isOurs.test(mount))
    .flatMap((mount) => {
      // A container may have only its own part of the tree mounted.
      const [, , , mountedGroup, mountPoint] = mount.split(" ");
      const steps = posix.relative(mountedGroup, group).split("/").filter(Boolean);
      if (steps[0] === "..") return [];
      return [mountPoint, ...steps.map((_, depth) => posix.join(mountPoint, ...steps.slice(0, depth + 1)))];
    });
}
