// What a transformer needs besides products and attention: layer normalisation, activations and rotary positions.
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
    const float *x = row_of(args->x, row), *residual = args->residual.rows ? row_of(args->residual, row) : NULL;
    Vec sums = splat(0), squares = splat(0);
    FOR_LANES(i, n, cols) {
      Vec z = load(x + i, n);
      prefetch(out + args->out.stride + i);
      if (residual) z += load(residual + i, n);
      store(out + i, n, z);
      sums += z;
    }
    float mean = sum_lanes(sums) / cols;
    FOR_LANES(i, n, cols) {
      Vec centred = load_or(out + i, n, mean) - mean;
      prefetch(x + args->x.stride + i);
      squares += centred * centred;
    }
    float inverse = 1 / __builtin_sqrtf(sum_lanes(squares) / cols + (float)args->epsilon);
    FOR_LANES(i, n, cols) {
      Vec normalized = (load(out + i, n) - mean) * inverse;
      if (residual) prefetch(residual + args->residual.stride + i);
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
  Vec t = 1 / (1 + 0.23164189f * magnitude(x));
  Vec tail = bell * t * (0.127414796f + t * (-0.142248368f + t * (0.710706871f + t * (-0.726576014f + t * 0.530702715f))));
  return choose(x < 0, tail, 1 - tail);
}

// x·Φ(x) = max(x, 0) − |x|·Φ(−|x|), with a fitted polynomial for the fourth root of Φ. The error is below 3·10⁻⁵.
INLINE Vec rough_gelu(Vec x) {
  Vec t = smaller(splat(4.5f), magnitude(x));
  Vec root = 0.84085417f + t * (-0.16686142f + t * (-0.052844268f + t * (0.0072632594f + t * (0.0032242257f - t * 0.00053473956f))));
  root *= root;
  return fused(-t * root, root, larger(splat(0), x));
}

// In the order of ACTIVATIONS in src/engine/kernels/transformer.ts. The last is for values that are about to be rounded.
enum { GELU, GELU_TANH, RELU, SILU, TANH, ROUGH_GELU };

typedef struct {
  Vec value, slope;
} Activated;

INLINE Activated activated(Vec x, const int kind) {
  if (kind == GELU) { // x·Φ(x)
    Vec bell = exp_of_bounded(-0.5f * x * x), below = normal_below(x, bell);
    return (Activated){x * below, below + x * bell * 0.39894228f};
  }
  if (kind == ROUGH_GELU) return (Activated){rough_gelu(x), splat(0)};
  if (kind == RELU) return (Activated){larger(splat(0), x), choose(x > 0, splat(1), splat(0))};
  if (kind == TANH) {
    Vec y = tanh_of(x);
    return (Activated){y, 1 - y * y};
  }
  // x·σ(u), with u = x for SiLU, and u = √(8/π) · (x + 0.044715·x³) for GELU's approximation.
  Vec u = x, du = splat(1);
  if (kind == GELU_TANH) u = x * (1.59576912f + 0.0713548163f * x * x), du = 1.59576912f + 0.214064449f * x * x;
  Vec s = sigmoid_of(u);
  return (Activated){x * s, s + x * s * (1 - s) * du};
}

typedef struct {
  Matrix out, x, d_y;
  double kind, gated;
} ActivateArguments;

INLINE void activate_row(float *out, const float *x, const float *d_y, int cols, int gated, const int kind) {
  if (!d_y) {
    FOR_LANES(i, n, cols) {
      prefetch(x + i + FLOATS_AHEAD);
      Vec y = activated(load(x + i, n), kind).value;
      if (gated) y *= load(x + cols + i, n);
      store(out + i, n, y);
    }
    return;
  }
  FOR_LANES(i, n, cols) {
    prefetch(x + i + FLOATS_AHEAD), prefetch(d_y + i + FLOATS_AHEAD), prefetch(out + i + FLOATS_AHEAD);
    Activated y = activated(load(x + i, n), kind);
    Vec d = load(d_y + i, n);
    if (gated) {
      add_to(out + cols + i, n, d * y.value);
      d *= load(x + cols + i, n);
    }
    add_to(out + i, n, d * y.slope);
  }
}

static void activate_any(float *out, const float *x, const float *d_y, int cols, int gated, int kind) {
#define ACTIVATION(kind) case kind: activate_row(out, x, d_y, cols, gated, kind); break;
  switch (kind) { ACTIVATION(GELU) ACTIVATION(GELU_TANH) ACTIVATION(RELU) ACTIVATION(SILU) ACTIVATION(TANH) ACTIVATION(ROUGH_GELU) }
}

// out = f(x), or if gated, f(a)·b with x = [a, b]. Given d_y, instead out gains the gradient of x.
static void activate(const ActivateArguments *args, Part part) {
  int gated = args->gated, cols = args->x.cols / (1 + gated);
  FOR_SHARED_ROWS(row, args->x.rows) {
    const float *d_y = args->d_y.rows ? row_of(args->d_y, row) : NULL;
    activate_any(row_of(args->out, row), row_of(args->x, row), d_y, cols, gated, args->kind);
  }
}

typedef struct {
  Matrix out, qkv, sequences;
  Matrix angles; // for each position, the cosines and then the sines
  double backward;
} RotateArguments;

// Rotary positions (Su et al. 2021). In each head's query and key, entries k and k + size/2 turn as a pair; values are
// copied. Backwards, it turns the other way and adds to out.
static void rotate(const RotateArguments *args, Part part) {
  int half = args->angles.cols / 2, turned = args->qkv.cols / 3 * 2, backward = args->backward;
  for (int sequence = 0; sequence < args->sequences.rows; sequence++) {
    int first = ints_of(args->sequences, sequence)[0];
    FOR_SHARED_ROWS(position, ints_of(args->sequences, sequence)[1]) {
      float *out = row_of(args->out, first + position);
      const float *x = row_of(args->qkv, first + position), *angles = row_of(args->angles, position);
#define PUT(at, n, y) (backward ? add_to(out + at, n, y) : store(out + at, n, y))
      for (int col = 0; col < turned; col += 2 * half) FOR_LANES(k, n, half) {
        Vec cos = load(angles + k, n), sin = load(angles + half + k, n) * (backward ? -1.0f : 1.0f);
        Vec a = load(x + col + k, n), b = load(x + col + half + k, n);
        PUT(col + k, n, fused(a, cos, -b * sin));
        PUT(col + half + k, n, fused(b, cos, a * sin));
      }
      FOR_LANES(k, n, turned / 2) PUT(turned + k, n, load(x + turned + k, n));
    }
  }
}
