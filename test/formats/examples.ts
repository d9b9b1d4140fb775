import { readFileSync } from "node:fs";

const page = readFileSync(new URL("../../docs/formats.md", import.meta.url), "utf8");

/** Each example of docs/formats.md, as its format and the files that hold it. The last file is the one to read. */
export const examples = page
  .split(/^### /m)
  .slice(1)
  .flatMap((section) => {
    const format = section.slice(0, section.indexOf("\n"));
    const files = [...section.matchAll(/^```(\S+)\n(.*?)^```/gms)].map(([, ending, content]) => [
      `a.${ending}`,
      content,
    ]);
    return (format === "brat" ? [files] : files.map((file) => [file])).map((group) => ({
      format,
      files: Object.fromEntries(group),
      name: group.at(-1)[0],
    }));
  });
