// A user's Cloudflare Worker.
import { load } from "laminer";
import bytes from "laminer-english";

let model;

export default {
  async fetch(request) {
    const { source, text } = await request.json();
    try {
      model ??= await load(bytes);
      return Response.json(await (source ? await load(source) : model).tag(text));
    } catch (error) {
      return Response.json(String(error));
    }
  },
};
