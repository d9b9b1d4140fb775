"use client";
import { load } from "laminer";
import { useEffect, useState } from "react";

export function InClient({ text }) {
  const [entities, setEntities] = useState();
  useEffect(() => {
    load()
      .then((model) => model.tag(text))
      .then(setEntities);
  }, [text]);
  return entities && <pre id="client">{JSON.stringify(entities)}</pre>;
}
