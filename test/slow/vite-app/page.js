import * as laminer from "laminer";
import * as browserEntry from "laminer/browser";

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });

window.laminer = laminer;
window.browserEntry = browserEntry;
window.tagInPage = async ({ source, text }) => (await laminer.load(source)).tag(text);
window.tagInWorker = (request) =>
  new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(data.entities));
    worker.onerror = ({ message }) => reject(new Error(message));
    worker.postMessage(request);
  });
