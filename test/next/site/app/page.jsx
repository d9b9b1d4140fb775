import { load } from "laminer";
import { InClient } from "./in-client.jsx";

export default async function Page({ searchParams }) {
  const { text } = await searchParams;
  const entities = await (await load()).tag(text);
  return (
    <main>
      <pre id="server">{JSON.stringify(entities)}</pre>
      <InClient text={text} />
    </main>
  );
}
