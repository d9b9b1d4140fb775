import { load } from "laminer";

export async function POST(request) {
  const { text, backend } = await request.json();
  const model = await load("english", { backend, threads: 2 });
  const entities = await model.tag(text);
  // Workers start only for a long job, and a bundler could lose their file.
  const { helpers } = model;
  while (helpers.answered === 0 && !helpers.isClosed) await model.tag(`${text} `.repeat(2000));
  model.dispose();
  return Response.json({ entities, workersHelped: helpers.answered > 0 });
}
