// A linear-chain CRF in which only some labels may follow each other.
//
// Each label leads to a junction, and a junction is followed by one range of labels, so a label's transitions are one
// contiguous vector. Label 0 stands before and after each sequence, and nowhere inside it; it begins junction 0's range.
// Sums are scaled by junction, so that no possible path underflows however unlikely it is.
#include "simd.h"

typedef struct {
  Matrix emissions;   // (rows, labels)
  Matrix sequences;   // (first row, length)
  Matrix exits;       // (labels, 2): the junction that a label leads to, and where its transitions begin
  Matrix arrivals;    // (labels, 2): a label and where its transitions begin, in the order of their junctions
  Matrix junctions;   // rows of Junction
  Matrix transitions; // (1, allowed pairs): scores for Viterbi, and their exponentials otherwise
  Matrix scratch;     // (sequences, 3 · labels)
} Chain;

typedef struct {
  int junction, first, count, offset;
} Exit;

typedef struct {
  int first, count; // the labels that follow it
  Range arrivals;   // the rows of those that lead to it
} Junction;

INLINE Junction junction_at(const Chain *chain, int j) {
  const int32_t *row = ints_of(chain->junctions, j);
  return (Junction){row[0], row[1], {row[2], row[3]}};
}

#define FOR_ARRIVALS(i, junction) for (int i = junction.arrivals.from; i < junction.arrivals.to; i++)
INLINE int label_of(const Chain *chain, int arrival) { return chain->arrivals.ints[2 * arrival]; }
INLINE const float *transitions_of(const Chain *chain, int arrival) { return chain->transitions.floats + chain->arrivals.ints[2 * arrival + 1]; }

INLINE Exit exit_of(const Chain *chain, int label) {
  const int32_t *exit = ints_of(chain->exits, label), *range = ints_of(chain->junctions, exit[0]);
  return (Exit){exit[0], range[0], range[1], exit[1]};
}

INLINE float *at_edge(float *scores, int labels) {
  fill(scores, labels, IMPOSSIBLE);
  scores[0] = 0;
  return scores;
}

// next[b] = ln Σₐ exp(previous[a] + T[a, b])
static void sum_forward(const Chain *chain, float *next, const float *previous, float *peaks, float *weights) {
  int labels = chain->emissions.cols;
  for (int j = 0; j < chain->junctions.rows; j++) {
    Junction junction = junction_at(chain, j);
    float peak = IMPOSSIBLE;
    FOR_ARRIVALS(i, junction) peak = previous[label_of(chain, i)] > peak ? previous[label_of(chain, i)] : peak;
    FOR_ARRIVALS(i, junction) weights[i] = previous[label_of(chain, i)] - peak;
    fill(peaks + junction.first, junction.count, peak);
  }
  FOR_LANES(i, n, labels) store(weights + i, n, exp_of_bounded(load(weights + i, n)));
  for (int j = 0; j < chain->junctions.rows; j++) {
    Junction junction = junction_at(chain, j);
    FOR_LANES(b, n, junction.count) {
      Vec sums = splat(0);
      FOR_ARRIVALS(i, junction) sums += weights[i] * load(transitions_of(chain, i) + b, n);
      store(next + junction.first + b, n, sums);
    }
  }
  FOR_LANES(b, n, labels) store(next + b, n, log_of(load(next + b, n)) + load(peaks + b, n));
}

typedef struct {
  Chain chain;
  Matrix alpha; // (rows, labels): log forward scores, less the shifts so far
  Matrix shifts; // (rows, 2): the row's shift, and on a last row the step to the edge. All add up to ln Z.
} CrfForwardArguments;

static void crf_forward(const CrfForwardArguments *args, Part part) {
  const Chain *chain = &args->chain;
  int labels = chain->emissions.cols;
  for (int s = part.index; s < chain->sequences.rows; s += part.count) {
    int first = ints_of(chain->sequences, s)[0], end = first + ints_of(chain->sequences, s)[1];
    float *edge = row_of(chain->scratch, s), *peaks = edge + labels, *weights = peaks + labels;
    const float *previous = at_edge(edge, labels);
    for (int row = first; row < end; row++) {
      float *alpha = row_of(args->alpha, row), *shifts = row_of(args->shifts, row);
      sum_forward(chain, alpha, previous, peaks, weights);
      FOR_LANES(b, n, labels) add_to(alpha + b, n, load(row_of(chain->emissions, row) + b, n));
      alpha[0] = IMPOSSIBLE;
      shifts[0] = max_of(alpha, labels);
      shifts[1] = 0;
      FOR_LANES(b, n, labels) add_to(alpha + b, n, splat(-shifts[0]));
      previous = alpha;
    }
    sum_forward(chain, edge, previous, peaks, weights);
    row_of(args->shifts, end - 1)[1] = edge[0];
  }
}

// beta[a] = ln Σ_b exp(T[a, b] + ahead[b]), which overwrites `ahead`. Adds each pair's probability to `expected`.
static void sum_backward(const Chain *chain, float *beta, float *ahead, const float *alpha, float *peaks, float *expected) {
  int labels = chain->emissions.cols;
  for (int j = 0; j < chain->junctions.rows; j++) {
    const int32_t *range = ints_of(chain->junctions, j);
    float *scores = ahead + range[0], peak = peaks[j] = max_of(scores, range[1]);
    for (int b = 0; b < range[1]; b++) scores[b] -= peak;
  }
  FOR_LANES(b, n, labels) store(ahead + b, n, exp_of(load(ahead + b, n)));
  for (int a = 0; a < labels; a++) {
    Exit exit = exit_of(chain, a);
    float reach = alpha[a] + peaks[exit.junction], weight = !expected || reach < -80 ? 0 : scalar_exp(reach);
    Vec sums = splat(0);
    FOR_LANES(b, n, exit.count) {
      Vec terms = load(chain->transitions.floats + exit.offset + b, n) * load(ahead + exit.first + b, n);
      sums += terms;
      if (weight != 0) add_to(expected + exit.offset + b, n, weight * terms);
    }
    beta[a] = sum_lanes(sums);
  }
  FOR_LANES(a, n, labels) store(beta + a, n, log_of(load(beta + a, n)));
  for (int a = 0; a < labels; a++) beta[a] += peaks[*ints_of(chain->exits, a)];
}

typedef struct {
  CrfForwardArguments forward;
  Matrix beta;                       // (rows, labels), such that exp(alpha + beta) is a label's probability
  Matrix d_emissions, d_transitions; // gain the gradient of ln Z. With these there must be one part.
} CrfBackwardArguments;

static void crf_backward(const CrfBackwardArguments *args, Part part) {
  const Chain *chain = &args->forward.chain;
  int labels = chain->emissions.cols;
  float *expected = args->d_transitions.rows ? args->d_transitions.floats : NULL;
  for (int s = part.index; s < chain->sequences.rows; s += part.count) {
    int first = ints_of(chain->sequences, s)[0], last = first + ints_of(chain->sequences, s)[1] - 1;
    float *edge = row_of(chain->scratch, s), *peaks = edge + labels, *ahead = peaks + labels;
    at_edge(ahead, labels)[0] = -row_of(args->forward.shifts, last)[1];
    for (int row = last; row >= first; row--) {
      const float *alpha = row_of(args->forward.alpha, row), *emissions = row_of(chain->emissions, row);
      float *beta = row_of(args->beta, row), shift = *row_of(args->forward.shifts, row);
      sum_backward(chain, beta, ahead, alpha, peaks, expected);
      FOR_LANES(b, n, labels) {
        store(ahead + b, n, load(emissions + b, n) + load(beta + b, n) - shift);
        if (expected) add_to(row_of(args->d_emissions, row) + b, n, exp_of(load(alpha + b, n) + load(beta + b, n)));
      }
      ahead[0] = IMPOSSIBLE;
    }
    // The step from the edge has no beta worth keeping; it may overwrite its alpha, entry by entry.
    if (expected) sum_backward(chain, edge, ahead, at_edge(edge, labels), peaks, expected);
  }
}

typedef struct {
  Chain chain;
  Matrix best; // (rows, labels)
  Matrix path; // (rows, 1)
} CrfViterbiArguments;

static int best_before(const Chain *chain, const float *previous, int label) {
  Junction junction = junction_at(chain, 0);
  for (int j = 1; label >= junction.first + junction.count; j++) junction = junction_at(chain, j);
  int winner = 0;
  float best = IMPOSSIBLE;
  FOR_ARRIVALS(i, junction) {
    float score = previous[label_of(chain, i)] + transitions_of(chain, i)[label - junction.first];
    if (score > best) best = score, winner = label_of(chain, i);
  }
  return winner;
}

static void crf_viterbi(const CrfViterbiArguments *args, Part part) {
  const Chain *chain = &args->chain;
  int labels = chain->emissions.cols;
  for (int s = part.index; s < chain->sequences.rows; s += part.count) {
    int first = ints_of(chain->sequences, s)[0], end = first + ints_of(chain->sequences, s)[1];
    const float *previous = at_edge(row_of(chain->scratch, s), labels);
    for (int row = first; row < end; row++) {
      float *best = row_of(args->best, row);
      for (int j = 0; j < chain->junctions.rows; j++) {
        Junction junction = junction_at(chain, j);
        FOR_LANES(b, n, junction.count) {
          Vec scores = splat(IMPOSSIBLE);
          FOR_ARRIVALS(i, junction) scores = larger(previous[label_of(chain, i)] + load(transitions_of(chain, i) + b, n), scores);
          store(best + junction.first + b, n, scores + load(row_of(chain->emissions, row) + junction.first + b, n));
        }
      }
      best[0] = IMPOSSIBLE;
      previous = best;
    }
    for (int row = end - 1, label = 0; row >= first; row--)
      *ints_of(args->path, row) = label = best_before(chain, row_of(args->best, row), label);
  }
}
