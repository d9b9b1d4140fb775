import { z } from "zod";
import type { Backend } from "../engine/backend.ts";
import { type Initializer, Parameter, type ParameterSource } from "../engine/parameter.ts";
import { Random } from "../engine/random.ts";
import type { Sentence } from "../text/document.ts";
import type { StoredTensor } from "./safetensors.ts";
import { Vocabulary } from "./vocabulary.ts";

export interface Stock {
  tensors: Map<string, StoredTensor>;
  facts: Record<string, unknown>;
}

/** What is not in stock is made from this. */
export interface Workshop {
  corpus: readonly Sentence[];
  seed: number;
}

/** A saved model lacks something that its own settings call for. */
export class MissingMaterial extends Error {}

export function vocabularyTensor(entries: readonly string[]): StoredTensor {
  const values = new TextEncoder().encode(JSON.stringify(entries));
  return { shape: [values.length], values };
}

/**
 * Hands a network its parameters, vocabularies and facts by name: from a saved model's stock, or newly made from the
 * training corpus. So one constructor both creates and restores a network, and saving needs no code in it.
 */
export class Materials implements ParameterSource {
  readonly parameters = new Map<string, Parameter>();

  constructor(
    readonly backend: Backend,
    private readonly stock: Stock,
    private readonly workshop?: Workshop,
  ) {}

  parameter(name: string, rows: number, cols: number, initialize?: Initializer): Parameter {
    const stored = this.table(name);
    if (stored ? stored.rows !== rows || stored.cols !== cols : !this.workshop) throw new MissingMaterial(name);
    const parameter = new Parameter(this.backend, rows, cols);
    parameter.bits = this.backend.quickBits;
    if (stored) parameter.assign(stored.values);
    else if (this.workshop) initialize?.(parameter.value.floats, new Random(this.workshop.seed, name));
    this.stock.tensors.delete(name);
    this.parameters.set(name, parameter);
    return parameter;
  }

  /** Changes whenever any parameter does. */
  get version(): number {
    let sum = 0;
    for (const { version } of this.parameters.values()) sum += version;
    return sum;
  }

  tensor(name: string): StoredTensor | undefined {
    return this.stock.tensors.get(name);
  }

  /** Adds something frozen to what is saved. */
  keep(name: string, tensor: StoredTensor): void {
    this.stock.tensors.set(name, tensor);
  }

  /** Frozen numbers, which stay outside the back end's memory. */
  table(name: string): { rows: number; cols: number; values: Float32Array } | undefined {
    const { shape = [], values } = this.stock.tensors.get(name) ?? {};
    return values instanceof Float32Array && shape.length === 2
      ? { rows: shape[0], cols: shape[1], values }
      : undefined;
  }

  /** `collect` may repeat entries; their first appearance gives the order. */
  vocabulary(name: string, collect?: (corpus: readonly Sentence[]) => Iterable<string>): Vocabulary {
    if (!this.stock.tensors.has(name) && this.workshop && collect) {
      this.stock.tensors.set(name, vocabularyTensor([...new Set(collect(this.workshop.corpus))]));
    }
    try {
      const json = new TextDecoder().decode(this.stock.tensors.get(name)?.values);
      return new Vocabulary(z.array(z.string()).parse(JSON.parse(json)));
    } catch {
      throw new MissingMaterial(name);
    }
  }

  /** A small JSON value that was measured on the training corpus. */
  fact<T>(name: string, schema: z.ZodType<T>, measure: (corpus: readonly Sentence[]) => T): T {
    if (this.workshop) this.stock.facts[name] ??= measure(this.workshop.corpus);
    const fact = schema.safeParse(this.stock.facts[name]);
    if (!fact.success) throw new MissingMaterial(name);
    return fact.data;
  }

  /** Replaces a fact with what the dev set has shown. */
  revise(name: string, fact: unknown): void {
    this.stock.facts[name] = fact;
  }

  /** Everything, with a copy of the parameters as they are now. */
  toStock(): Stock {
    const tensors = new Map(this.stock.tensors);
    for (const [name, { value }] of this.parameters) {
      tensors.set(name, { shape: [value.rows, value.cols], values: value.floats.slice() });
    }
    return { tensors, facts: this.stock.facts };
  }
}
