// A hidden vector for every short range of rows. With x's columns in five blocks [S, E, A, B, P], rows i to j give
//   relu(S[i] + E[j] + A[i]·B[j] + max(P[i], …, P[j]) + lengths[j − i])
// The maximum grows with j, so a range costs the same however long it is. Ranges share rows, so parts take columns.
#include "simd.h"

enum { START, END, START_FACTOR, END_FACTOR, POOLED };
enum { MAX_RANGE_LENGTH = 512 };

typedef struct {
  Matrix out, x, lengths;
  Matrix starts; // for each row of x: the first row of `out` that begins there, and how many do
} RangesArguments;

#define AT(matrix, row, block) (row_of(matrix, row) + (block) * size + col)

static void ranges(const RangesArguments *args, Part part) {
  Matrix out = args->out, x = args->x, lengths = args->lengths;
  int size = out.cols;
  Range cols = share(part, size, 16);
  for (int i = 0; i < x.rows; i++) {
    int first = ints_of(args->starts, i)[0], count = ints_of(args->starts, i)[1];
    FOR_LANES(offset, n, cols.to - cols.from) {
      int col = cols.from + offset;
      Vec start = load(AT(x, i, START), n), factor = load(AT(x, i, START_FACTOR), n), pooled = splat(IMPOSSIBLE);
      for (int k = 0; k < count; k++) {
        pooled = larger(pooled, load(AT(x, i + k, POOLED), n));
        Vec sum = start + load(AT(x, i + k, END), n) + factor * load(AT(x, i + k, END_FACTOR), n) + pooled +
                  load(AT(lengths, k, 0), n);
        store(AT(out, first + k, 0), n, larger(splat(0), sum));
      }
    }
  }
}

typedef struct {
  RangesArguments forward;
  Matrix d_out, d_x, d_lengths;
} RangesBackwardArguments;

static void ranges_backward(const RangesBackwardArguments *args, Part part) {
  Matrix out = args->forward.out, x = args->forward.x, d_out = args->d_out, d_x = args->d_x, d_lengths = args->d_lengths;
  int size = out.cols;
  Range cols = share(part, size, 16);
  Mask sets_maximum[MAX_RANGE_LENGTH];
  for (int i = 0; i < x.rows; i++) {
    int first = ints_of(args->forward.starts, i)[0], count = ints_of(args->forward.starts, i)[1];
    FOR_LANES(offset, n, cols.to - cols.from) {
      int col = cols.from + offset;
      Vec pooled = splat(IMPOSSIBLE);
      for (int k = 0; k < count; k++) {
        Vec candidate = load(AT(x, i + k, POOLED), n);
        sets_maximum[k] = candidate >= pooled;
        pooled = larger(pooled, candidate);
      }
      Vec factor = load(AT(x, i, START_FACTOR), n), d_start = splat(0), d_factor = splat(0), d_pooled = splat(0);
      for (int k = count - 1; k >= 0; k--) {
        Vec d = choose(load(AT(out, first + k, 0), n) > 0, load(AT(d_out, first + k, 0), n), splat(0));
        d_start += d;
        d_factor += d * load(AT(x, i + k, END_FACTOR), n);
        d_pooled += d;
        add_to(AT(d_x, i + k, END), n, d);
        add_to(AT(d_x, i + k, END_FACTOR), n, d * factor);
        add_to(AT(d_x, i + k, POOLED), n, choose(sets_maximum[k], d_pooled, splat(0)));
        add_to(AT(d_lengths, k, 0), n, d);
        d_pooled = choose(sets_maximum[k], splat(0), d_pooled);
      }
      add_to(AT(d_x, i, START), n, d_start);
      add_to(AT(d_x, i, START_FACTOR), n, d_factor);
    }
  }
}
