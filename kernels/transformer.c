// What a transformer needs besides products: layer normalisation, GELU and self-attention. Needs matmul.c and rows.c.
#include "simd.h"

typedef struct {
  Matrix out, x, residual, gain, bias;
  Matrix normalized, inverse_deviations; // only training asks for these
  double epsilon;
} LayerNormArguments;

// With z = x + residual:  normalized = (z − mean z) / √(var z + ε);  out = normalized · gain + bias
static void layer_norm(const LayerNormArguments *args, Part part) {
  int cols = args->x.cols;
  FOR_SHARED_ROWS(row, args->x.rows) {
    float *out = row_of(args->out, row);
    const float *x = row_of(args->x, row), *residual = row_of(args->residual, row);
    Vec sums = splat(0), squares = splat(0);
    FOR_LANES(i, n, cols) {
      Vec z = load(x + i, n) + load(residual + i, n);
      store(out + i, n, z);
      sums += z;
    }
    float mean = sum_lanes(sums) / cols;
    FOR_LANES(i, n, cols) {
      Vec centred = load_or(out + i, n, mean) - mean;
      squares += centred * centred;
    }
    float inverse = 1 / __builtin_sqrtf(sum_lanes(squares) / cols + (float)args->epsilon);
    FOR_LANES(i, n, cols) {
      Vec normalized = (load(out + i, n) - mean) * inverse;
      store(out + i, n, normalized * load(args->gain.floats + i, n) + load(args->bias.floats + i, n));
      if (args->normalized.rows) store(row_of(args->normalized, row) + i, n, normalized);
    }
    if (args->normalized.rows) *row_of(args->inverse_deviations, row) = inverse;
  }
}

typedef struct {
  Matrix d_x, d_residual, d_out, gain, normalized, inverse_deviations;
} LayerNormBackwardArguments;

// With g = d_out · gain:  dz = (g − mean g − normalized · mean(g · normalized)) / deviation.
// Leaves d_out · normalized, whose column sums are the gain's gradient, in place of `normalized`.
static void layer_norm_backward(const LayerNormBackwardArguments *args, Part part) {
  int cols = args->d_out.cols;
  FOR_SHARED_ROWS(row, args->d_out.rows) {
    float *normalized = row_of(args->normalized, row), inverse = *row_of(args->inverse_deviations, row);
    const float *d_out = row_of(args->d_out, row), *gain = args->gain.floats;
    Vec sums = splat(0), products = splat(0);
    FOR_LANES(i, n, cols) {
      Vec g = load(d_out + i, n) * load(gain + i, n);
      sums += g, products += g * load(normalized + i, n);
    }
    float mean = sum_lanes(sums) / cols, mean_product = sum_lanes(products) / cols;
    FOR_LANES(i, n, cols) {
      Vec d = load(d_out + i, n), unit = load(normalized + i, n);
      Vec dz = (d * load(gain + i, n) - mean - unit * mean_product) * inverse;
      if (args->d_x.rows) add_to(row_of(args->d_x, row) + i, n, dz);
      if (args->d_residual.rows) add_to(row_of(args->d_residual, row) + i, n, dz);
      store(normalized + i, n, d * unit);
    }
  }
}

// Φ(x), the normal distribution, given exp(−x²/2). Abramowitz and Stegun 7.1.26: the error is below 10⁻⁷.
INLINE Vec normal_below(Vec x, Vec bell) {
  Vec t = 1 / (1 + 0.23164189f * larger(x, -x));
  Vec tail = bell * t * (0.127414796f + t * (-0.142248368f + t * (0.710706871f + t * (-0.726576014f + t * 0.530702715f))));
  return choose(x < 0, tail, 1 - tail);
}

typedef struct {
  Matrix out, x, d_y;
} GeluArguments;

// out = x·Φ(x). Given d_y, instead out += d_y · (Φ(x) + x·φ(x)).
static void gelu(const GeluArguments *args, Part part) {
  int cols = args->x.cols;
  FOR_SHARED_ROWS(row, args->x.rows) {
    float *out = row_of(args->out, row);
    const float *from = row_of(args->x, row), *d_y = args->d_y.rows ? row_of(args->d_y, row) : NULL;
    FOR_LANES(i, n, cols) {
      Vec x = load(from + i, n), bell = exp_of(-0.5f * x * x), below = normal_below(x, bell);
      if (d_y) add_to(out + i, n, load(d_y + i, n) * (below + x * bell * 0.39894228f));
      else store(out + i, n, x * below);
    }
  }
}

enum { MAX_ATTENDED = 512, QUERY_BLOCK = 96 }; // a block of weights lives on the stack

typedef struct {
  Matrix out; // in the backward pass, its gradient
  Matrix qkv, d_qkv; // queries, keys and values side by side, each head by head
  Matrix sequences;
  double heads, rate, key;
} SelfAttentionArguments;

INLINE void multiply(Matrix c, Matrix a, int a_layout, Matrix b, int b_layout, int accumulate) {
  matmul(&(MatmulArguments){c, a, b, {{0}, 0, 0, 0, 0}, a_layout, b_layout, accumulate, 0}, (Part){0, 1});
}

// P = softmax(Q·Kᵀ · scale)
static void attention_weights(Matrix P, Matrix Q, Matrix K, float scale) {
  multiply(P, Q, PLAIN, K, TRANSPOSED, 0);
  for (int row = 0; row < P.rows; row++) {
    float *p = row_of(P, row), max = max_of(p, P.cols);
    Vec sums = splat(0);
    FOR_LANES(i, n, P.cols) {
      Vec weight = exp_of((load_or(p + i, n, IMPOSSIBLE) - max) * scale);
      store(p + i, n, weight);
      sums += weight;
    }
    float inverse = 1 / sum_lanes(sums);
    FOR_LANES(i, n, P.cols) store(p + i, n, load(p + i, n) * inverse);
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

// out = dropout(P)·V for each head of each sequence. Given d_qkv, it makes P again and runs backwards.
static void self_attention(const SelfAttentionArguments *args, Part part) {
  float buffers[2][QUERY_BLOCK * MAX_ATTENDED] __attribute__((aligned(64)));
  int heads = args->heads, width = args->out.cols, size = width / heads;
  float scale = 1 / __builtin_sqrtf(size);
  for (int task = part.index; task < args->sequences.rows * heads; task += part.count) {
    int first = ints_of(args->sequences, task / heads)[0], length = ints_of(args->sequences, task / heads)[1];
    int col = task % heads * size;
    for (int row = first; row < first + length; row += QUERY_BLOCK) {
      int rows = least(QUERY_BLOCK, first + length - row);
#define QUERIES(m) block_of(m, row, col, rows, size)
#define KEYS(m) block_of(m, first, width + col, length, size)
#define VALUES(m) block_of(m, first, 2 * width + col, length, size)
      Matrix P = {{buffers[0]}, rows, length, length, 0}, work = {{buffers[1]}, rows, length, length, 0};
      DropoutArguments mask = {work, P, args->rate, (uint32_t)args->key + 0x85ebca6bu * (row * heads + task % heads), 0};
      attention_weights(P, QUERIES(args->qkv), KEYS(args->qkv), scale);
      if (mask.rate > 0) dropout(&mask, (Part){0, 1});
      Matrix kept = mask.rate > 0 ? work : P;
      if (!args->d_qkv.rows) {
        multiply(QUERIES(args->out), kept, PLAIN, VALUES(args->qkv), PLAIN, 0);
        continue;
      }
      multiply(VALUES(args->d_qkv), kept, TRANSPOSED, QUERIES(args->out), PLAIN, 1);
      multiply(work, QUERIES(args->out), PLAIN, VALUES(args->qkv), TRANSPOSED, 0);
      mask.x = work;
      if (mask.rate > 0) dropout(&mask, (Part){0, 1});
      attention_weights_backward(work, P, scale);
      multiply(QUERIES(args->d_qkv), work, PLAIN, KEYS(args->qkv), PLAIN, 1);
      multiply(KEYS(args->d_qkv), work, TRANSPOSED, QUERIES(args->qkv), PLAIN, 1);
    }
  }
}
