import { load } from "laminer/browser";

self.onmessage = ({ data: { source, text } }) =>
  load(source)
    .then((model) => model.tag(text))
    .then(
      (entities) => postMessage({ entities }),
      (error) => postMessage({ error: String(error) }),
    );
