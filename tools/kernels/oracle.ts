// Plain double-precision versions of the operations, on arrays of rows.
export type Rows = number[][];

export const range = (count: number) => [...Array(count).keys()];
export const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
export const logSumExp = (values: number[]) => {
  const max = values.reduce((a, b) => Math.max(a, b));
  return max + Math.log(sum(values.map((value) => Math.exp(value - max))));
};
export const sigmoid = (x: number) => 1 / (1 + Math.exp(-x));

export const transpose = (a: Rows): Rows => a[0].map((_, col) => a.map((row) => row[col]));

export function product(a: Rows, b: Rows): Rows {
  return a.map((row) => {
    const result = b[0].map(() => 0);
    for (const [k, x] of row.entries()) for (let col = 0; col < result.length; col++) result[col] += x * b[k][col];
    return result;
  });
}

export function linear(inputs: Rows[], weight: Rows, bias: number[]): Rows {
  const joined = inputs[0].map((_, row) => inputs.flatMap((input) => input[row]));
  return product(joined, weight).map((row) => row.map((value, col) => value + bias[col]));
}

export const gather = (table: Rows, picks: number[]): Rows => picks.map((pick) => table[pick] ?? table[0].map(() => 0));

export const add = (a: Rows, b: Rows): Rows => a.map((row, i) => row.map((value, j) => value + b[i][j]));

export const crossEntropy = (logits: Rows, targets: number[]) =>
  sum(logits.map((row, i) => logSumExp(row) - row[targets[i]]));

function runCell(cell: "lstm" | "gru", inputs: Rows, weight: Rows): Rows {
  const units = weight.length;
  let h = weight.map(() => 0);
  const c = [...h];
  return inputs.map((x) => {
    const [recalled] = product([h], weight);
    const gate = (k: number, u: number) => x[k * units + u] + recalled[k * units + u];
    h = h.map((previous, u) => {
      if (cell === "gru") {
        const candidate = Math.tanh(x[2 * units + u] + sigmoid(gate(0, u)) * recalled[2 * units + u]);
        return sigmoid(gate(1, u)) * previous + (1 - sigmoid(gate(1, u))) * candidate;
      }
      c[u] = sigmoid(gate(1, u)) * c[u] + sigmoid(gate(0, u)) * Math.tanh(gate(2, u));
      return sigmoid(gate(3, u)) * Math.tanh(c[u]);
    });
    return h;
  });
}

export function split<T>(rows: T[], lengths: number[]): T[][] {
  const rest = [...rows];
  return lengths.map((length) => rest.splice(0, length));
}

export function recur(cell: "lstm" | "gru", inputs: Rows, [forward, backward]: Rows[], lengths: number[]): Rows {
  const width = forward[0].length;
  return split(inputs, lengths).flatMap((sequence) => {
    const ahead = runCell(cell, sequence, forward);
    if (!backward) return ahead;
    const behind = runCell(cell, sequence.map((row) => row.slice(width)).reverse(), backward).reverse();
    return ahead.map((row, step) => [...row, ...behind[step]]);
  });
}

export const rankingHinge = (logits: Rows, targets: number[], margin: number) =>
  sum(
    logits.flatMap((row, i) =>
      row.toSpliced(targets[i], 1).map((wrong) => Math.max(0, margin + wrong - row[targets[i]])),
    ),
  );

export function attend(keys: Rows, queries: Rows, x: Rows, lengths: number[]): Rows {
  const scores = keys.map((key, i) => sum(key.map((value, j) => value * queries[i][j])));
  const weights = split(scores, lengths).flatMap((some) => some.map((score) => Math.exp(score - logSumExp(some))));
  return x.map((row, i) => row.map((value) => value * weights[i]));
}

export function spanFeatures(x: Rows, byLength: Rows): Rows {
  const size = byLength[0].length;
  return x.flatMap((first, i) =>
    x.slice(i, i + byLength.length).map((last, k) =>
      range(size).map((u) => {
        const pooled = Math.max(...x.slice(i, i + k + 1).map((row) => row[4 * size + u]));
        return Math.max(
          0,
          first[u] + last[size + u] + first[2 * size + u] * last[3 * size + u] + pooled + byLength[k][u],
        );
      }),
    ),
  );
}

export function neighbourSums(x: Rows, spans: readonly { start: number; end: number }[]): Rows {
  return spans.flatMap(({ start, end }) => {
    const places: ((from: number, to: number) => boolean)[] = [
      (from, to) => from === start && to > end,
      (from, to) => from === start && to < end,
      (from, to) => to === end && from < start,
      (from, to) => to === end && from > start,
      (_, to) => [0, 1, 2].includes(start - to),
      (from) => [0, 1, 2].includes(from - end),
      (from, to) => from < start && to > end,
      (from, to) => from < start && to > start && to < end,
      (from, to) => from > start && to < end,
      (from, to) => from > start && from < end && to > end,
    ];
    const blocks = places.map((holds) => x.filter((_, at) => holds(spans[at].start, spans[at].end)));
    return [blocks.flatMap((rows) => x[0].map((_, col) => sum(rows.map((row) => row[col]))))];
  });
}

export function layerNorm(x: Rows, gain: number[], bias: number[], epsilon: number): Rows {
  return x.map((row) => {
    const mean = sum(row) / row.length;
    const deviation = Math.sqrt(sum(row.map((value) => (value - mean) ** 2)) / row.length + epsilon);
    return row.map((value, col) => ((value - mean) / deviation) * gain[col] + bias[col]);
  });
}

/** x·Φ(x), with Φ(x) = ½ + φ(x) · (x + x³/3 + x⁵/15 + …). */
export function gelu(x: number) {
  let [series, term] = [0, x];
  for (let n = 3; n < 200; n += 2) [series, term] = [series + term, (term * x * x) / n];
  return x * (0.5 + (series * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI));
}

export function softmax(scores: number[]) {
  const total = logSumExp(scores);
  return scores.map((score) => Math.exp(score - total));
}

export const ACTIVATIONS = {
  gelu,
  geluTanh: (x: number) => 0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3))),
  relu: (x: number) => Math.max(0, x),
  silu: (x: number) => x * sigmoid(x),
  tanh: Math.tanh,
};

/** In each head's query and key, entries k and k + size/2 turn by `angleOf(position, k)`. */
export function rotate(qkv: Rows, size: number, angleOf: (position: number, pair: number) => number): Rows {
  return qkv.map((row, position) =>
    row.map((value, col) => {
      if (col >= (2 * row.length) / 3) return value;
      const angle = angleOf(position, col % (size / 2));
      const other = col % size < size / 2 ? -row[col + size / 2] : row[col - size / 2];
      return value * Math.cos(angle) + other * Math.sin(angle);
    }),
  );
}

interface Attention {
  terms?: number;
  reach?: number;
  positions?: { bucketOf: (distance: number) => number; queries?: Rows; keys?: Rows };
}

export function selfAttention(qkv: Rows, heads: number, { terms = 1, reach = qkv.length, positions }: Attention): Rows {
  const size = qkv[0].length / 3 / heads;
  const byHead = range(heads).map((head) => {
    const own = (rows: Rows, role = 0) => rows.map((row) => row.slice((role * heads + head) * size).slice(0, size));
    const [Q, K, V] = range(3).map((role) => own(qkv, role));
    const toPosition = positions?.keys && product(Q, transpose(own(positions.keys)));
    const toContent = positions?.queries && product(K, transpose(own(positions.queries)));
    const scores = product(Q, transpose(K)).map((row, i) =>
      row.map((score, j) => {
        const bucket = positions?.bucketOf(j - i) ?? 0;
        const total = score + (toPosition?.[i][bucket] ?? 0) + (toContent?.[j][bucket] ?? 0);
        return Math.abs(j - i) > reach ? Number.NEGATIVE_INFINITY : total / Math.sqrt(terms * size);
      }),
    );
    return product(scores.map(softmax), V);
  });
  return qkv.map((_, row) => byHead.flatMap((head) => head[row]));
}

export type Junctions = { from: number; to: number }[];

/** Every allowed label sequence with its score, by brute force. Transitions are listed pair by pair, in order. */
export function allPaths(labels: Junctions, emissions: Rows, transitions: number[]) {
  const pairs = labels.flatMap((a, i) => labels.flatMap((b, j) => (a.to === b.from ? `${i} ${j}` : [])));
  const extend = (path: number[], score: number, label: number, emission: number) => {
    const pair = pairs.indexOf(`${path.at(-1) ?? 0} ${label}`);
    return pair < 0 ? [] : [{ path: [...path, label], score: score + transitions[pair] + emission }];
  };
  let paths = [{ path: [] as number[], score: 0 }];
  for (const row of emissions) {
    paths = paths.flatMap(({ path, score }) =>
      row.flatMap((value, label) => (label ? extend(path, score, label, value) : [])),
    );
  }
  return paths.flatMap(({ path, score }) => extend(path, score, 0, 0).map((ended) => ({ path, score: ended.score })));
}

export function crfLoss(labels: Junctions, emissions: Rows, transitions: number[], gold: number[]) {
  const paths = allPaths(labels, emissions, transitions);
  const [goldPath] = paths.filter(({ path }) => path.join() === gold.join());
  return logSumExp(paths.map(({ score }) => score)) - goldPath.score;
}
