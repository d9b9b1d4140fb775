import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** What Python prints. It must not block: Vitest fails a run whose worker is deaf for a minute. */
export async function python(args, input = "") {
  const running = promisify(execFile)(process.env.LAMINER_TEST_PYTHON ?? "python3", args, { maxBuffer: 1 << 28 });
  running.child.stdin.end(input);
  return (await running).stdout;
}
