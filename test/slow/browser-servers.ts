import { spawn } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";

/** Runs a Node program that serves on 127.0.0.1, and waits until it prints its address. */
export async function startServer(cwd: string, args: string[], env = process.env) {
  const child = spawn(process.execPath, args, { cwd, env });
  const ended = once(child, "exit");
  let log = "";
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (piece) => {
        log += stripVTControlCharacters(String(piece));
        const address = /http:\/\/127\.0\.0\.1:\d+\S*(?=\s)/.exec(log);
        if (address) resolve(address[0]);
      });
    }
    ended.then(() => reject(new Error(`The server ended:\n${log}`)), reject);
  });
  const stop = async () => {
    child.kill();
    await ended;
  };
  return { url, stop, log: () => log };
}
