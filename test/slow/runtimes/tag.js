// A user's program for any runtime: tags a sentence, and a text that is long enough to start a worker.
import { load, redactText } from "laminer";

const sentence = process.argv[2];
const notices = [];
const model = await load("english", { threads: 2, onProgress: ({ message }) => notices.push(message) });
const entities = await model.tag(sentence);
const inLongText = (await model.tag(`${sentence}\n\n`.repeat(3000))).length;
console.log(JSON.stringify({ entities, inLongText, masked: await redactText("Call +44 20 7946 0958."), notices }));
