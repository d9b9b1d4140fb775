// Spans of rows. With x's columns in five blocks [S, E, A, B, P], rows i to j have the hidden vector
//   relu(S[i] + E[j] + A[i]·B[j] + max(P[i], …, P[j]) + lengths[j − i])
// Needs matmul.c, quantized.c and rows.c.
#include "simd.h"

enum { START, END, START_FACTOR, END_FACTOR, POOLED };

typedef struct {
  Matrix logits, x, lengths;
  Matrix starts;  // for each row of x: the first row of `logits` that begins there, and how many do
  Matrix scratch; // for each part, as many rows as `lengths`: a hidden vector, and the same rounded
  Quantized weights;
  Matrix bias;
  Matrix longest; // for each row of x
  double least_odds;
} SpansArguments;

#define AT(matrix, row, block) (row_of(matrix, row) + (block) * size + col)

// The spans that begin at row i, one in each row of `out`. The maximum grows with j, so length costs nothing.
INLINE void spans_from(Matrix out, Matrix x, Matrix lengths, int i) {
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

// Classifies every short span. Hidden vectors are made for one first row at a time, so they never leave the nearest cache.
// A span is likely if ln P(other classes) / P(class 0) may exceed `least_odds`. longest[i] is the length of the longest
// likely span that begins at row i. Those up to it get their softmax; the rest keep their logits.
static void spans(const SpansArguments *args, Part part) {
  Matrix out = args->logits, lengths = args->lengths, scratch = args->scratch;
  int size = lengths.cols;
  float least_lead = args->least_odds - scalar_log(out.cols - 1);
  FOR_SHARED_ROWS(i, args->x.rows) {
    int first = ints_of(args->starts, i)[0], count = ints_of(args->starts, i)[1];
    Matrix hidden = block_of(scratch, part.index * lengths.rows, 0, count, size);
    Matrix classes = block_of(out, first, 0, count, out.cols);
    spans_from(hidden, args->x, lengths, i);
    multiply_operand(classes, hidden, block_of(hidden, 0, size, count, scratch.cols - size), args->weights, args->bias);
    while (count > 0 && max_of(row_of(classes, count - 1) + 1, out.cols - 1) - *row_of(classes, count - 1) < least_lead) count--;
    for (int k = 0; k < count; k++) softmax_row(row_of(classes, k), row_of(classes, k), out.cols);
    *ints_of(args->longest, i) = count;
  }
}

// The columns of a list of spans. The spans of a sentence stand together, in the rows from GROUP_FROM up to GROUP_TO.
enum { FIRST_ROW, SPAN_LENGTH, FIRST_TOKEN, GROUP_FROM, GROUP_TO };

typedef struct {
  Matrix hidden, list, x, lengths;
  Matrix d_hidden, d_x, d_lengths; // only on the way back
} SpanVectorsArguments;

// The hidden vectors of the listed spans.
static void span_vectors(const SpanVectorsArguments *args, Part part) {
  Matrix x = args->x;
  int size = args->hidden.cols;
  FOR_SHARED_ROWS(span, args->list.rows) {
    int i = ints_of(args->list, span)[FIRST_ROW], j = i + ints_of(args->list, span)[SPAN_LENGTH] - 1;
    FOR_LANES(col, n, size) {
      Vec pooled = splat(IMPOSSIBLE);
      for (int k = i; k <= j; k++) pooled = larger(pooled, load(AT(x, k, POOLED), n));
      Vec sum = load(AT(x, i, START), n) + load(AT(x, j, END), n) +
                load(AT(x, i, START_FACTOR), n) * load(AT(x, j, END_FACTOR), n) + pooled + load(AT(args->lengths, j - i, 0), n);
      store(AT(args->hidden, span, 0), n, larger(splat(0), sum));
    }
  }
}

// Spans share rows, so parts take columns.
static void span_vectors_backward(const SpanVectorsArguments *args, Part part) {
  Matrix x = args->x, d_x = args->d_x;
  int size = args->hidden.cols;
  Range cols = share(part, size, 16);
  for (int span = 0; span < args->list.rows; span++) {
    int i = ints_of(args->list, span)[FIRST_ROW], j = i + ints_of(args->list, span)[SPAN_LENGTH] - 1;
    for (int col = cols.from, n; (n = cols.to - col) > 0; col += LANES) {
      Vec d = choose(load(AT(args->hidden, span, 0), n) > 0, load(AT(args->d_hidden, span, 0), n), splat(0));
      add_to(AT(d_x, i, START), n, d);
      add_to(AT(d_x, j, END), n, d);
      add_to(AT(d_x, i, START_FACTOR), n, d * load(AT(x, j, END_FACTOR), n));
      add_to(AT(d_x, j, END_FACTOR), n, d * load(AT(x, i, START_FACTOR), n));
      add_to(AT(args->d_lengths, j - i, 0), n, d);
      Vec pooled = splat(IMPOSSIBLE);
      for (int k = i; k <= j; k++) pooled = larger(pooled, load(AT(x, k, POOLED), n));
      for (int k = j; k >= i; k--) {
        Mask is_maximum = load(AT(x, k, POOLED), n) == pooled;
        add_to(AT(d_x, k, POOLED), n, choose(is_maximum, d, splat(0)));
        d = choose(is_maximum, splat(0), d);
      }
    }
  }
}

// Where one span lies, as seen from another. The most tokens between two that lie apart is NEIGHBOUR_GAP.
enum { ENDS_LATER, ENDS_SOONER, STARTS_SOONER, STARTS_LATER, BEFORE, AFTER, AROUND, CROSSES_START, WITHIN, CROSSES_END };
enum { NO_NEIGHBOUR = -1, NEIGHBOUR_GAP = 2 };

INLINE int place_of(const int32_t *other, const int32_t *own) {
  int start = own[FIRST_TOKEN], end = start + own[SPAN_LENGTH];
  int other_start = other[FIRST_TOKEN], other_end = other_start + other[SPAN_LENGTH];
  if (other_end <= start) return start - other_end <= NEIGHBOUR_GAP ? BEFORE : NO_NEIGHBOUR;
  if (other_start >= end) return other_start - end <= NEIGHBOUR_GAP ? AFTER : NO_NEIGHBOUR;
  if (other_start == start) return other_end > end ? ENDS_LATER : other_end < end ? ENDS_SOONER : NO_NEIGHBOUR;
  if (other_end == end) return other_start < start ? STARTS_SOONER : STARTS_LATER;
  if (other_start < start) return other_end > end ? AROUND : CROSSES_START;
  return other_end < end ? WITHIN : CROSSES_END;
}

typedef struct {
  Matrix sums, x, list;
  double backward;
} NeighbourSumsArguments;

// A span's row of `sums` has a block for each place, which gains the x of the spans that lie there. On the way back both
// are gradients, and x gains.
static void neighbour_sums(const NeighbourSumsArguments *args, Part part) {
  int size = args->x.cols, backward = args->backward;
  FOR_SHARED_ROWS(span, args->list.rows) {
    const int32_t *own = ints_of(args->list, span);
    for (int neighbour = own[GROUP_FROM]; neighbour < own[GROUP_TO]; neighbour++) {
      const int32_t *other = ints_of(args->list, neighbour);
      int place = backward ? place_of(own, other) : place_of(other, own);
      if (place == NO_NEIGHBOUR) continue;
      FOR_LANES(col, n, size) {
        if (backward) add_to(AT(args->x, span, 0), n, load(AT(args->sums, neighbour, place), n));
        else add_to(AT(args->sums, span, place), n, load(AT(args->x, neighbour, 0), n));
      }
    }
  }
}
