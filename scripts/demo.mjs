// `npm start`: tags a sentence with the English model. With arguments, it is the `laminer` command.
import { spawnSync } from "node:child_process";

const SENTENCE = "Maria Lopez left the Bank of China for the University of Texas at Austin.";
const args = process.argv.length > 2 ? process.argv.slice(2) : ["tag", "--text", SENTENCE];

console.error(`$ laminer ${args.map((arg) => (arg.includes(" ") ? JSON.stringify(arg) : arg)).join(" ")}`);
const { status } = spawnSync(process.execPath, ["dist/cli/main.js", ...args], { stdio: "inherit" });
process.exitCode = status ?? 1;
