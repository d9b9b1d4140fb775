// Self-attention, with DeBERTa's relative positions and ModernBERT's local windows. Needs matmul.c and rows.c.
// Each head of each sequence packs its keys and values once, and then takes its queries a block at a time.
#include "simd.h"

enum {
  QUERY_BLOCK = 96, // as in src/engine/kernels/self-attention.ts
  LOCAL_BLOCK = 32, // where a query sees only its neighbours, a taller block would mostly score keys that it cannot see
  BUCKET_STRIP = 24, // queries that share one range of buckets
  VALUE_BLOCK = 128, // this many packed values stay in L1
};

typedef struct {
  Matrix out; // in the backward pass, its gradient
  Matrix qkv, d_qkv; // queries, keys and values side by side, each head by head
  Matrix sequences;
  Matrix buckets; // for each j − i, with 0 in the middle, the row of the positions that query i and key j use; it never rises
  Matrix position_queries, position_keys, d_position_queries, d_position_keys;
  Matrix packed_keys, packed_values, packed_positions, weights, work, by_bucket; // scratch, with a row for each part
  double heads, terms, reach, rate, key;
} SelfAttentionArguments;

// One head of one sequence.
typedef struct {
  Matrix Q, K, V, position_queries, position_keys;
  const int32_t *buckets; // at j − i = 0
  float *packed_keys, *packed_values, *packed_positions, *by_bucket;
  int first_packed; // the first bucket in packed_positions
} Head;

INLINE int most(int a, int b) { return a > b ? a : b; }
INLINE int whole_panels(int cols) { return (cols + PANEL - 1) / PANEL * PANEL; }
INLINE Matrix rows_of(Matrix m, Range rows) { return block_of(m, rows.from, 0, rows.to - rows.from, m.cols); }

INLINE void multiply(Matrix c, Matrix a, int a_layout, Matrix b, int b_layout, int accumulate) {
  matmul(&(MatmulArguments){.c = c, .a = a, .b = b, .a_layout = a_layout, .b_layout = b_layout, .accumulate = accumulate}, (Part){0, 1});
}

// c = a·bᵀ, where b was packed from its row `first` on. It fills c's rows up to a whole panel.
INLINE void multiply_panels(Matrix c, Matrix a, const float *packed, int first) {
  c.cols = whole_panels(c.cols);
  multiply_packed(c, a, packed + (size_t)first * a.cols, 0, 0);
}

INLINE Range buckets_between(const Head *head, Range queries, Range keys) {
  return (Range){head->buckets[keys.to - 1 - queries.from], head->buckets[keys.from - (queries.to - 1)] + 1};
}

INLINE Mask load_buckets(const int32_t *from, int n) { return (Mask)load((const float *)from, n); }

// Content to position: S[i][j] += Q[i] · position_keys[bucket(j − i)]
static void add_query_terms(Matrix S, const Head *head, Range queries) {
  int stride = whole_panels(head->position_keys.rows) + PANEL;
  for (int from = queries.from; from < queries.to; from += BUCKET_STRIP) {
    Range strip = {from, least(queries.to, from + BUCKET_STRIP)}, used = buckets_between(head, strip, (Range){0, S.cols});
    int skipped = (used.from - head->first_packed) / PANEL * PANEL, first = head->first_packed + skipped;
    Matrix terms = {{head->by_bucket + first}, strip.to - from, used.to - first, stride, 0};
    multiply_panels(terms, rows_of(head->Q, strip), head->packed_positions, skipped);
    for (int i = from; i < strip.to; i++) {
      float *scores = row_of(S, i - queries.from);
      const float *own = head->by_bucket + (i - from) * stride;
      FOR_LANES(j, n, S.cols) add_to(scores + j, n, gathered(own, load_buckets(head->buckets + j - i, n)));
    }
  }
}

// Position to content: S[i][j] += position_queries[bucket(j − i)] · K[j]
static void add_key_terms(Matrix S, const Head *head, Range queries) {
  for (int from = 0; from < S.cols; from += PANEL) {
    int cols = least(PANEL, S.cols - from);
    Range used = buckets_between(head, queries, (Range){from, from + cols});
    Matrix terms = {{head->by_bucket + used.from * PANEL}, used.to - used.from, PANEL, PANEL, 0};
    multiply_panels(terms, rows_of(head->position_queries, used), head->packed_keys, from);
    for (int i = queries.from; i < queries.to; i++) {
      float *scores = row_of(S, i - queries.from) + from;
      FOR_LANES(j, n, cols) {
        Mask places = load_buckets(head->buckets + from + j - i, n) * PANEL + lane_numbers();
        add_to(scores + j, n, gathered(head->by_bucket + j, places));
      }
    }
  }
}

// The gradient of add_query_terms.
static void query_terms_backward(Matrix dQ, Matrix d_position_keys, Matrix dS, const Head *head, Range queries) {
  Range used = buckets_between(head, queries, (Range){0, dS.cols});
  Matrix d_terms = {{head->by_bucket}, dS.rows, used.to - used.from, used.to - used.from, 0};
  fill(d_terms.floats, d_terms.rows * d_terms.cols, 0);
  for (int i = 0; i < dS.rows; i++)
    for (int j = 0; j < dS.cols; j++) row_of(d_terms, i)[head->buckets[j - i - queries.from] - used.from] += row_of(dS, i)[j];
  multiply(dQ, d_terms, PLAIN, rows_of(head->position_keys, used), PLAIN, 1);
  multiply(rows_of(d_position_keys, used), d_terms, TRANSPOSED, rows_of(head->Q, queries), PLAIN, 1);
}

// The gradient of add_key_terms.
static void key_terms_backward(Matrix dK, Matrix d_position_queries, Matrix dS, const Head *head, Range queries) {
  for (int from = 0; from < dS.cols; from += QUERY_BLOCK) {
    Range keys = {from, least(dS.cols, from + QUERY_BLOCK)}, used = buckets_between(head, queries, keys);
    Matrix d_terms = {{head->by_bucket}, keys.to - from, used.to - used.from, used.to - used.from, 0};
    fill(d_terms.floats, d_terms.rows * d_terms.cols, 0);
    for (int i = 0; i < dS.rows; i++)
      for (int j = from; j < keys.to; j++)
        row_of(d_terms, j - from)[head->buckets[j - i - queries.from] - used.from] += row_of(dS, i)[j];
    multiply(rows_of(dK, keys), d_terms, PLAIN, rows_of(head->position_queries, used), PLAIN, 1);
    multiply(rows_of(d_position_queries, used), d_terms, TRANSPOSED, rows_of(head->K, keys), PLAIN, 1);
  }
}

// p = softmax(p · scale)
INLINE void scaled_softmax(float *p, int cols, float scale) {
  float max = max_of(p, cols);
  Vec sums = splat(0);
  FOR_LANES(i, n, cols) {
    Vec weight = exp_of_bounded((load_or(p + i, n, IMPOSSIBLE) - max) * scale);
    store(p + i, n, weight);
    sums += weight;
  }
  float inverse = 1 / sum_lanes(sums);
  FOR_LANES(i, n, cols) store(p + i, n, load(p + i, n) * inverse);
}

// P = softmax((Q·Kᵀ + the positions' terms) · scale), over the keys within `reach` of each query.
static void attention_weights(Matrix P, const Head *head, Range queries, Range keys, int reach, float scale) {
  multiply_panels(P, rows_of(head->Q, queries), head->packed_keys, keys.from);
  if (head->position_keys.rows) add_query_terms(P, head, queries);
  if (head->position_queries.rows) add_key_terms(P, head, queries);
  for (int i = queries.from; i < queries.to; i++) {
    float *p = row_of(P, i - queries.from);
    int from = most(0, i - reach - keys.from), to = least(P.cols, i + reach + 1 - keys.from);
    // The next head's queries, keys and values lie to the right of this one's.
    for (int col = head->Q.cols; col < 2 * head->Q.cols; col += CACHE_LINE / 4)
      prefetch(row_of(head->Q, i) + col), prefetch(row_of(head->K, i) + col), prefetch(row_of(head->V, i) + col);
    scaled_softmax(p + from, to - from, scale);
    fill(p, from, 0);
    fill(p + to, P.cols - to, 0);
  }
}

// dScores = P · (dP − Σ P·dP) · scale, in place of dP.
static void attention_weights_backward(Matrix dP, Matrix P, float scale) {
  for (int row = 0; row < P.rows; row++) {
    float *d = row_of(dP, row);
    const float *p = row_of(P, row);
    Vec sums = splat(0);
    FOR_LANES(i, n, P.cols) sums += load(p + i, n) * load(d + i, n);
    float mean = sum_lanes(sums);
    FOR_LANES(i, n, P.cols) store(d + i, n, load(p + i, n) * (load(d + i, n) - mean) * scale);
  }
}

// out = P·V, where P's first column is that of value `first`.
static void mix_values(Matrix out, Matrix P, const Head *head, int first) {
  for (int k = 0; k < P.cols; k += VALUE_BLOCK) {
    Product p = {.a = P.floats + k, .a_row = P.stride, .a_step = 1, .depth = least(VALUE_BLOCK, P.cols - k),
                 .b = head->packed_values + (size_t)(first + k) * PANEL, .b_panel = (size_t)head->V.rows * PANEL,
                 .c = out.floats, .c_stride = out.stride, .initial = k ? out.floats : NULL, .initial_stride = out.stride};
    multiply_block(p, out.rows, out.cols);
  }
}

// out = dropout(P)·V for one head of one sequence. Given d_qkv, it makes P again and runs backwards.
static void attend(const SelfAttentionArguments *args, int sequence, int number, int part) {
  int first = ints_of(args->sequences, sequence)[0], length = ints_of(args->sequences, sequence)[1];
  int heads = args->heads, width = args->out.cols, size = width / heads, reach = args->reach;
  float scale = 1 / __builtin_sqrtf(size * (int)args->terms);
#define OWN(m, role) block_of(m, first, role * width + number * size, length, size)
#define POSITIONS(m) (m.rows ? block_of(m, 0, number * size, m.rows, size) : m)
#define SCRATCH(m) (m.rows ? row_of(m, part) : NULL)
  Head head = {OWN(args->qkv, 0), OWN(args->qkv, 1), OWN(args->qkv, 2), POSITIONS(args->position_queries), POSITIONS(args->position_keys),
               args->buckets.rows ? args->buckets.ints + args->buckets.rows / 2 : NULL,
               SCRATCH(args->packed_keys), SCRATCH(args->packed_values), SCRATCH(args->packed_positions), SCRATCH(args->by_bucket), 0};
  pack_transposed(head.packed_keys, head.K);
  if (!args->d_qkv.rows) pack_plain(head.packed_values, head.V);
  if (head.position_keys.rows) {
    Range used = buckets_between(&head, (Range){0, length}, (Range){0, length});
    head.first_packed = used.from;
    pack_transposed(head.packed_positions, rows_of(head.position_keys, used));
  }

  int height = reach < length - 1 ? LOCAL_BLOCK : QUERY_BLOCK;
  for (int row = 0; row < length; row += height) {
    Range queries = {row, least(length, row + height)};
    Range keys = {most(0, row - reach) / LOCAL_BLOCK * LOCAL_BLOCK, least(length, queries.to + reach)};
    // The odd stride keeps rows out of each other's cache sets.
    Matrix P = {{SCRATCH(args->weights)}, queries.to - row, keys.to - keys.from, whole_panels(keys.to - keys.from) + LANES, 0};
    Matrix work = P, out = rows_of(OWN(args->out, 0), queries);
    work.floats = SCRATCH(args->work);
    DropoutArguments mask = {work, P, args->rate, (uint32_t)args->key + 0x85ebca6bu * ((first + row) * heads + number), 0};
    attention_weights(P, &head, queries, keys, reach, scale);
    if (mask.rate > 0) dropout(&mask, (Part){0, 1});
    Matrix kept = mask.rate > 0 ? work : P;
    if (!args->d_qkv.rows) {
      mix_values(out, kept, &head, keys.from);
      continue;
    }
    Matrix dQ = rows_of(OWN(args->d_qkv, 0), queries), dK = rows_of(OWN(args->d_qkv, 1), keys);
    multiply(rows_of(OWN(args->d_qkv, 2), keys), kept, TRANSPOSED, out, PLAIN, 1);
    multiply(work, out, PLAIN, rows_of(head.V, keys), TRANSPOSED, 0);
    mask.x = work;
    if (mask.rate > 0) dropout(&mask, (Part){0, 1});
    attention_weights_backward(work, P, scale);
    multiply(dQ, work, PLAIN, rows_of(head.K, keys), PLAIN, 1);
    multiply(dK, work, TRANSPOSED, rows_of(head.Q, queries), PLAIN, 1);
    if (head.position_keys.rows) query_terms_backward(dQ, POSITIONS(args->d_position_keys), work, &head, queries);
    if (head.position_queries.rows) key_terms_backward(dK, POSITIONS(args->d_position_queries), work, &head, queries);
  }
}

static void self_attention(const SelfAttentionArguments *args, Part part) {
  int heads = args->heads;
  // All sequences add to the positions' gradients, so one part must then take the whole of a head.
  int by_heads = args->d_qkv.rows && args->buckets.rows;
  for (int sequence = 0; sequence < args->sequences.rows; sequence++) {
    // Shares may be uneven, so the parts take turns at each.
    Range own = share((Part){by_heads ? part.index : (part.index + sequence) % part.count, part.count}, heads, 1);
    for (int number = own.from; number < own.to; number++) attend(args, sequence, number, part.index);
  }
}
