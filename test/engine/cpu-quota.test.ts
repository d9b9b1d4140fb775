import { expect, test } from "vitest";
import { cpuQuota } from "../../src/engine/cpu-quota.ts";

const V2 = "29 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";
const v1Mounts = (root) =>
  `35 30 0:31 ${root} /sys/fs/cgroup/cpuset ro master:9 - cgroup cgroup rw,cpuset\n` +
  `36 30 0:32 ${root} /sys/fs/cgroup/cpu,cpuacct ro master:10 - cgroup cgroup rw,cpu,cpuacct\n` +
  "42 30 0:38 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n";
const v1Groups = (path) => `5:cpuset:/other\n4:cpu,cpuacct:${path}\n0::/\n`;
const v1 = (folder, time) => ({
  [`cpu,cpuacct${folder}/cpu.cfs_quota_us`]: time,
  [`cpu,cpuacct${folder}/cpu.cfs_period_us`]: 100_000,
});

test.each([
  ["a system with no cgroups", Infinity, "", "", {}],
  ["v2 with no limit", Infinity, "0::/\n", V2, { "cpu.max": "max 100000" }],
  ["v2 in a container", 3, "0::/\n", V2, { "cpu.max": "150000 50000" }],
  ["a part of a core more", 2, "0::/\n", V2, { "cpu.max": "250000 100000" }],
  ["less than a core", 1, "0::/\n", V2, { "cpu.max": "25000 100000" }],
  ["v2 under a tighter parent", 2, "0::/a/b/c\n", V2, { "a/cpu.max": "200000 100000", "a/b/cpu.max": "600000 100000" }],
  ["v2 under a looser parent", 2, "0::/a/b\n", V2, { "a/cpu.max": "600000 100000", "a/b/cpu.max": "200000 100000" }],
  ["v1 with no limit", Infinity, v1Groups("/"), v1Mounts("/"), v1("", -1)],
  ["v1 under a parent", 4, v1Groups("/pod/app"), v1Mounts("/"), { ...v1("/pod", 400_000), ...v1("/pod/app", -1) }],
  ["v1 in a container", 3, v1Groups("/docker/1f"), v1Mounts("/docker/1f"), v1("", 300_000)],
  ["v1 nested in a container", 2, v1Groups("/docker/1f/job"), v1Mounts("/docker/1f"), v1("/job", 200_000)],
  ["another group's mount", Infinity, v1Groups("/mine"), v1Mounts("/docker/1f"), v1("", 300_000)],
])("%s gives %d", (_, cores, groups, mounts, limits) => {
  const files = new Map([
    ["/proc/self/cgroup", groups],
    ["/proc/self/mountinfo", mounts],
    ...Object.entries(limits).map(([name, limit]) => [`/sys/fs/cgroup/${name}`, `${limit}\n`]),
  ]);
  expect(cpuQuota((path) => files.get(path) ?? "")).toBe(cores);
});
