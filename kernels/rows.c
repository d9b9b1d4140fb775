// Functions of single rows.
#include "simd.h"

typedef struct {
  Matrix out, table, indices;
  double accumulate;
} GatherArguments;

// out[i] = table[indices[i]]; a negative index gives zeros.
static void gather(const GatherArguments *args, Part part) {
  int cols = args->out.cols;
  FOR_SHARED_ROWS(row, args->out.rows) {
    float *out = row_of(args->out, row);
    int index = args->indices.ints[row];
    if (index < 0) {
      if (!args->accumulate) fill(out, cols, 0);
      continue;
    }
    const float *from = row_of(args->table, index);
    if (args->accumulate) FOR_LANES(i, n, cols) add_to(out + i, n, load(from + i, n));
    else copy(out, from, cols);
  }
}

typedef struct {
  Matrix table, rows, indices;
  double accumulate;
} ScatterArguments;

// table[indices[i]] = rows[i], or +=. Indices repeat, so parts take columns.
static void scatter(const ScatterArguments *args, Part part) {
  Range cols = share(part, args->rows.cols, 16);
  for (int row = 0; row < args->rows.rows; row++) {
    int index = args->indices.ints[row];
    if (index < 0) continue;
    float *to = row_of(args->table, index) + cols.from;
    const float *from = row_of(args->rows, row) + cols.from;
    if (args->accumulate) FOR_LANES(i, n, cols.to - cols.from) add_to(to + i, n, load(from + i, n));
    else copy(to, from, cols.to - cols.from);
  }
}

static void clear(const Matrix *out, Part part) {
  FOR_SHARED_ROWS(row, out->rows) fill(row_of(*out, row), out->cols, 0);
}

typedef struct {
  Matrix out, x;
} MapArguments;

// out += Σᵢ x[i]
static void column_sums(const MapArguments *args, Part part) {
  Range cols = share(part, args->x.cols, 16);
  float *to = args->out.floats + cols.from;
  for (int row = 0; row < args->x.rows; row++) {
    const float *from = row_of(args->x, row) + cols.from;
    FOR_LANES(i, n, cols.to - cols.from) add_to(to + i, n, load(from + i, n));
  }
}

static void exponential(const MapArguments *args, Part part) {
  FOR_SHARED_ROWS(row, args->x.rows) {
    float *out = row_of(args->out, row);
    const float *x = row_of(args->x, row);
    FOR_LANES(i, n, args->x.cols) store(out + i, n, exp_of(load(x + i, n)));
  }
}

typedef struct {
  Matrix out, x;
  double rate, key, accumulate;
} DropoutArguments;

// As `scramble` in src/engine/random.ts.
INLINE Bits scramble(Bits x) {
  x = (x ^ x >> 16) * 0x7feb352du;
  x = (x ^ x >> 15) * 0x846ca68bu;
  return x ^ x >> 16;
}

// The mask is a hash of the key and the position, so the backward pass makes it again and nothing is stored.
static void dropout(const DropoutArguments *args, Part part) {
  uint32_t key = args->key;
  int32_t threshold = args->rate * 0x1p24;
  float scale = 1 / (1 - args->rate);
  int cols = args->x.cols, accumulate = args->accumulate;
  FOR_SHARED_ROWS(row, args->x.rows) {
    float *out = row_of(args->out, row);
    const float *x = row_of(args->x, row);
    FOR_LANES(i, n, cols) {
      Bits position = (Bits)lane_numbers() + ((uint32_t)row * cols + i);
      Mask kept = (Mask)(scramble(position * 0x9e3779b9u + key) >> 8) >= threshold;
      Vec y = choose(kept, load(x + i, n) * scale, splat(0));
      if (accumulate) add_to(out + i, n, y);
      else store(out + i, n, y);
    }
  }
}

typedef struct {
  Matrix out, a, b;
} DotArguments;

// out[i] += a[i] · b[i]
static void row_dots(const DotArguments *args, Part part) {
  FOR_SHARED_ROWS(row, args->a.rows) {
    const float *a = row_of(args->a, row), *b = row_of(args->b, row);
    Vec sums = splat(0);
    FOR_LANES(i, n, args->a.cols) sums += load(a + i, n) * load(b + i, n);
    *row_of(args->out, row) += sum_lanes(sums);
  }
}

typedef struct {
  Matrix out, x, scales;
  double accumulate;
} ScaleArguments;

static void scale_rows(const ScaleArguments *args, Part part) {
  int cols = args->x.cols, accumulate = args->accumulate;
  FOR_SHARED_ROWS(row, args->x.rows) {
    float *out = row_of(args->out, row), scale = *row_of(args->scales, row);
    const float *x = row_of(args->x, row);
    FOR_LANES(i, n, cols) store(out + i, n, load(x + i, n) * scale + (accumulate ? load(out + i, n) : splat(0)));
  }
}

INLINE float log_sum_exp(const float *values, int count) {
  float max = max_of(values, count);
  Vec sums = splat(0);
  FOR_LANES(i, n, count) sums += exp_of(load_or(values + i, n, IMPOSSIBLE) - max);
  return max + scalar_log(sum_lanes(sums));
}

INLINE void softmax_row(float *out, const float *x, int cols) {
  float log_total = log_sum_exp(x, cols);
  FOR_LANES(i, n, cols) store(out + i, n, exp_of(load(x + i, n) - log_total));
}

static void softmax(const MapArguments *args, Part part) {
  FOR_SHARED_ROWS(row, args->x.rows) softmax_row(row_of(args->out, row), row_of(args->x, row), args->x.cols);
}

typedef struct {
  Matrix losses, d_logits, logits, targets;
} CrossEntropyArguments;

// losses[i] = −ln softmax(logits[i])[targets[i]];  d_logits[i] += softmax(logits[i]) − onehot(targets[i])
static void cross_entropy(const CrossEntropyArguments *args, Part part) {
  int cols = args->logits.cols;
  FOR_SHARED_ROWS(row, args->logits.rows) {
    const float *logits = row_of(args->logits, row);
    int target = args->targets.ints[row];
    float log_total = log_sum_exp(logits, cols);
    *row_of(args->losses, row) = log_total - logits[target];
    if (!args->d_logits.rows) continue;
    float *d_logits = row_of(args->d_logits, row);
    FOR_LANES(i, n, cols) add_to(d_logits + i, n, exp_of(load(logits + i, n) - log_total));
    d_logits[target] -= 1;
  }
}
