// Adam (Kingma and Ba 2014) with decoupled weight decay (Loshchilov and Hutter 2019), over all rows or only the listed
// ones. It also clears the gradient that it has used.
#include "simd.h"

typedef struct {
  Matrix weights, gradient, mean, variance, rows;
  double step_size, beta1, beta2, epsilon, gradient_scale, decay;
} AdamArguments;

// Moments decay towards denormal numbers, which are very slow where the processor cannot be told to flush them.
INLINE Vec flushed(Vec x) { return choose((x < 1e-30f) & (x > -1e-30f), splat(0), x); }

static void adam(const AdamArguments *args, Part part) {
  float step_size = args->step_size, beta1 = args->beta1, beta2 = args->beta2;
  float epsilon = args->epsilon, scale = args->gradient_scale, decay = args->decay;
  int cols = args->weights.cols, lazy = args->rows.rows > 0;
  Range range = share(part, lazy ? args->rows.rows : args->weights.rows, 1);
  for (int at = range.from; at < range.to; at++) {
    int row = lazy ? args->rows.ints[at] : at;
    float *weights = row_of(args->weights, row), *gradient = row_of(args->gradient, row);
    float *mean = row_of(args->mean, row), *variance = row_of(args->variance, row);
    FOR_LANES(i, n, cols) {
      Vec g = load(gradient + i, n) * scale;
      Vec m = flushed(beta1 * load(mean + i, n) + (1 - beta1) * g);
      Vec v = flushed(beta2 * load(variance + i, n) + (1 - beta2) * g * g);
      Vec w = load(weights + i, n);
      store(weights + i, n, w - decay * w - step_size * m / (square_root(v) + epsilon));
      store(mean + i, n, m);
      store(variance + i, n, v);
      store(gradient + i, n, splat(0));
    }
  }
}
