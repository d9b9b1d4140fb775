// A hidden vector for every short range of rows. With x's columns in five blocks [S, E, A, B, P], rows i to j give
//   relu(S[i] + E[j] + A[i]·B[j] + max(P[i], …, P[j]) + lengths[j − i])
// The maximum grows with j, so a range costs the same however long it is.
// Needs integers.c and rows.c.
#include "simd.h"

enum { START, END, START_FACTOR, END_FACTOR, POOLED };
enum { MAX_RANGE_LENGTH = 512 };

typedef struct {
  Matrix out, x, lengths;
  Matrix starts; // for each row of x: the first row of `out` that begins there, and how many do
} RangesArguments;

#define AT(matrix, row, block) (row_of(matrix, row) + (block) * size + col)

// The ranges that begin at row i, one in each row of `out`.
INLINE void ranges_from(Matrix out, Matrix x, Matrix lengths, int i) {
  int size = out.cols;
  FOR_LANES(col, n, size) {
    Vec start = load(AT(x, i, START), n), factor = load(AT(x, i, START_FACTOR), n), pooled = splat(IMPOSSIBLE);
    for (int k = 0; k < out.rows; k++) {
      pooled = larger(pooled, load(AT(x, i + k, POOLED), n));
      Vec sum = start + load(AT(x, i + k, END), n) + factor * load(AT(x, i + k, END_FACTOR), n) + pooled +
                load(AT(lengths, k, 0), n);
      store(AT(out, k, 0), n, larger(splat(0), sum));
    }
  }
}

static void ranges(const RangesArguments *args, Part part) {
  FOR_SHARED_ROWS(i, args->x.rows) {
    const int32_t *start = ints_of(args->starts, i);
    ranges_from(block_of(args->out, start[0], 0, start[1], args->out.cols), args->x, args->lengths, i);
  }
}

typedef struct {
  RangesArguments ranges; // `out` has a row of classes for each range
  Quantized weights;
  Matrix bias;
  Matrix longest; // for each row of x
  Matrix scratch; // for each part, as many rows as `lengths`: a hidden vector, and the same rounded
  double least_odds;
} LikelyRangesArguments;

// Classifies ranges as they are made, so that their hidden vectors never leave the nearest cache. A range is likely if
// ln P(other classes) / P(class 0) may exceed `least_odds`. longest[i] is the length of the longest likely range that
// begins at row i. Those up to it get their softmax; the rest keep their logits.
static void likely_ranges(const LikelyRangesArguments *args, Part part) {
  Matrix out = args->ranges.out, lengths = args->ranges.lengths;
  int size = lengths.cols;
  float least_lead = args->least_odds - scalar_log(out.cols - 1);
  FOR_SHARED_ROWS(i, args->ranges.x.rows) {
    int first = ints_of(args->ranges.starts, i)[0], count = ints_of(args->ranges.starts, i)[1];
    Matrix hidden = block_of(args->scratch, part.index * lengths.rows, 0, count, size);
    Matrix rounded = block_of(hidden, 0, size, count, args->scratch.cols - size);
    Matrix classes = block_of(out, first, 0, count, out.cols);
    ranges_from(hidden, args->ranges.x, lengths, i);
    multiply_operand(classes, hidden, rounded, args->weights, args->bias);
    while (count > 0 && max_of(row_of(classes, count - 1) + 1, out.cols - 1) - *row_of(classes, count - 1) < least_lead) count--;
    for (int k = 0; k < count; k++) softmax_row(row_of(classes, k), row_of(classes, k), out.cols);
    *ints_of(args->longest, i) = count;
  }
}

typedef struct {
  RangesArguments forward;
  Matrix d_out, d_x, d_lengths;
} RangesBackwardArguments;

// Ranges share rows, so parts take columns.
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
