#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { LaminerError, UsageError } from "../errors.ts";
import { keepListeningForSignals } from "../io/on-exit.ts";
// Each command imports the library inside its action, so that one command's start pays for no other.
import { withoutMessage } from "../messages.ts";
import { annotateCommand } from "./annotate.ts";
import { convertCommand } from "./convert.ts";
import { evalCommand } from "./eval.ts";
import { inspectCommand } from "./inspect.ts";
import { redactCommand } from "./redact.ts";
import { serveCommand } from "./serve.ts";
import { isInputHidden, printMessage } from "./standard-error.ts";
import { tagCommand } from "./tag.ts";
import { trainCommand } from "./train.ts";
import { expandWildcards } from "./wildcards.ts";

const EXIT = { done: 0, failure: 1, usage: 2 };

const program = new Command("laminer")
  .description("Find named entities that nest and overlap, and learn them from your own annotations.")
  .version(
    createRequire(import.meta.url)("../../package.json").version,
    "-V, --version",
    "show the version and the back end in use",
  )
  .showHelpAfterError("Add --help to see the options.")
  .exitOverride();
for (const command of [
  tagCommand,
  redactCommand,
  annotateCommand,
  trainCommand,
  evalCommand,
  inspectCommand,
  convertCommand,
  serveCommand,
]) {
  program.addCommand(command.copyInheritedSettings(program));
}

if (process.platform === "win32") {
  program.hook("preAction", (_, command) => {
    command.args = command.args.flatMap(expandWildcards);
    if (command.processedArgs.length > 0) command.processedArgs[0] = command.args;
  });
}

/** Anything but a user's mistake or the system's refusal is a bug, and keeps its stack trace. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
  if (error instanceof LaminerError || (error instanceof Error && "syscall" in error))
    printMessage("error", error.message);
  else if (isInputHidden()) printMessage("error", withoutMessage(error));
  else throw error;
  return error instanceof UsageError ? EXIT.usage : EXIT.failure;
}

keepListeningForSignals();
// Hours of training must not end because whatever read the progress has gone.
process.stderr.on("error", () => {});
try {
  await program.parseAsync().catch(async (error) => {
    if (!(error instanceof CommanderError && error.code === "commander.version")) throw error;
    const { openBackend } = await import("../engine/open-backend.ts");
    console.log(`back end: ${(await openBackend()).description}`);
  });
} catch (error) {
  process.exitCode = report(error);
}
// A read that is still waiting would keep the process alive after an error or a closed pipe.
process.stdin.destroy();
