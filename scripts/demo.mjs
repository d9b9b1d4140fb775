// `npm start`: trains on the example corpus and tags a sentence. With arguments, it is the `laminer` command.
import { spawnSync } from "node:child_process";

/** @param {string[]} args */
function laminer(...args) {
  console.error(`$ laminer ${args.map((arg) => (arg.includes(" ") ? JSON.stringify(arg) : arg)).join(" ")}`);
  const { status } = spawnSync(process.execPath, ["dist/cli/main.js", ...args], { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

if (process.argv.length > 2) laminer(...process.argv.slice(2));
else {
  const sentence = "Maria Lopez left the Bank of China for the University of Texas at Austin.";
  laminer("train", "examples/news.jsonl", "--epochs", "12", "-o", "example.laminer");
  laminer("tag", "--model", "example.laminer", "--text", sentence);
}
