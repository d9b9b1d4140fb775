// LSTM and GRU over packed sequences, in one or both directions. Needs matmul.c and quantized.c.
//
// The caller has projected the inputs, so only h·W is left for each step. With H units, a direction's columns are
//   inputs  LSTM: input, forget, candidate, output (4H)      GRU: reset, update, candidate (3H)
//   saved   the gates' values (4H; the GRU's fourth is the candidate's h·W), the previous c (H), the previous h (H)
#include "simd.h"

enum { LSTM, GRU };
enum { SAVED_CELL = 4, SAVED_HIDDEN = 5, SAVED_WIDTH = 6 }; // in units of H

// c′ = f·c + i·g, within ±clip unless that is 0;  h′ = o·tanh c′
INLINE void lstm_row(float *h, float *c, const float *x, const float *hw, float *saved, int H, float clip) {
  FOR_LANES(u, n, H) {
#define GATE(k) (load(x + k * H + u, n) + load(hw + k * H + u, n))
    Vec i = sigmoid_of(GATE(0)), f = sigmoid_of(GATE(1)), g = tanh_of(GATE(2)), o = sigmoid_of(GATE(3));
    Vec before = load(c + u, n), after = f * before + i * g;
    if (clip > 0) after = -larger(splat(-clip), -larger(splat(-clip), after));
    store(c + u, n, after);
    store(h + u, n, o * tanh_of(after));
    if (!saved) continue;
    Vec values[] = {i, f, g, o, before};
    UNROLLED for (int k = 0; k < 5; k++) store(saved + k * H + u, n, values[k]);
  }
}

// g = tanh(x + r·(h·W));  h′ = z·h + (1 − z)·g
INLINE void gru_row(float *h, const float *x, const float *hw, float *saved, int H) {
  FOR_LANES(u, n, H) {
    Vec r = sigmoid_of(GATE(0)), z = sigmoid_of(GATE(1)), recalled = load(hw + 2 * H + u, n);
    Vec g = tanh_of(load(x + 2 * H + u, n) + r * recalled);
    store(h + u, n, g + z * (load(h + u, n) - g));
    if (!saved) continue;
    Vec values[] = {r, z, g, recalled};
    UNROLLED for (int k = 0; k < 4; k++) store(saved + k * H + u, n, values[k]);
  }
}

// In 16 bits the gates need be no better than the products. Each is then a ratio, and several share one division.
typedef struct {
  Vec above, below;
} Ratio;

// tanh(s·x), fitted to within 2·10⁻⁵. It stays below 1, and NaN stays NaN.
INLINE Ratio rough_tanh(Vec x, const float s) {
  const float s2 = s * s, s4 = s2 * s2;
  Vec t = smaller(splat(6.3f / s), larger(splat(-6.3f / s), x)), u = t * t;
  return (Ratio){t * fused(fused(u, splat(0.00145783107f * s4 * s), splat(0.113861834f * s2 * s)), u, splat(0.999960778f * s)),
                 fused(fused(fused(u, splat(5.28475679e-5f * s4 * s2), splat(0.0172607442f * s4)), u, splat(0.44707403f * s2)), u, splat(1))};
}

// 2σ(x) = 1 + tanh(x / 2)
INLINE Ratio twice_sigmoid(Vec x) {
  Ratio r = rough_tanh(x, 0.5f);
  return (Ratio){r.above + r.below, r.below};
}

// Also rounds h for the next product.
INLINE void put_hidden(float *h, float *rounded_h, int u, int n, Vec value, float inverse_step) {
  store(h + u, n, value);
  store_levels((int32_t *)rounded_h + ROW_HEAD, u, rounded(value * inverse_step), 16);
}

// In two loops, since the processor overlaps the rounds of a short one.
INLINE void rough_lstm_row(float *h, float *c, float *rounded_h, const float *x, const float *hw, int H, float inverse_step) {
  FOR_LANES(u, n, H) {
    Ratio i = twice_sigmoid(GATE(0)), f = twice_sigmoid(GATE(1)), g = rough_tanh(GATE(2), 1);
    Vec below = i.below * g.below, above = fused(load(c + u, n) * f.above, below, i.above * g.above * f.below);
    store(c + u, n, 0.5f * above / (below * f.below));
  }
  FOR_LANES(u, n, H) {
    Ratio o = twice_sigmoid(GATE(3)), squashed = rough_tanh(load(c + u, n), 1);
    put_hidden(h, rounded_h, u, n, 0.5f * o.above * squashed.above / (o.below * squashed.below), inverse_step);
  }
}

INLINE void rough_gru_row(float *h, float *rounded_h, const float *x, float *hw, int H, float inverse_step) {
  FOR_LANES(u, n, H) {
    Ratio r = twice_sigmoid(GATE(0));
    store(hw + u, n, fused(0.5f * r.above / r.below, load(hw + 2 * H + u, n), load(x + 2 * H + u, n)));
  }
  FOR_LANES(u, n, H) {
    Ratio z = rough_tanh(GATE(1), 0.5f), g = rough_tanh(load(hw + u, n), 1);
    Vec above = fused(load(h + u, n) * (z.below + z.above), g.below, (z.below - z.above) * g.above);
    put_hidden(h, rounded_h, u, n, 0.5f * above / (z.below * g.below), inverse_step);
  }
}

// Both backward rows leave d(h·W) in place of the saved gates, and in dh what reaches the previous h directly.
INLINE void lstm_row_backward(float *dh, float *dc, float *dx, const float *dy, float *saved, int H) {
  FOR_LANES(u, n, H) {
#define SAVED(k) load(saved + k * H + u, n)
    Vec i = SAVED(0), f = SAVED(1), g = SAVED(2), o = SAVED(3), before = SAVED(SAVED_CELL);
    Vec squashed = tanh_of(f * before + i * g);
    Vec d_hidden = load(dh + u, n) + load(dy + u, n);
    Vec d_cell = load(dc + u, n) + d_hidden * o * (1 - squashed * squashed);
    Vec d_gates[] = {d_cell * g * i * (1 - i), d_cell * before * f * (1 - f), d_cell * i * (1 - g * g),
                     d_hidden * squashed * o * (1 - o)};
    UNROLLED for (int k = 0; k < 4; k++) {
      store(saved + k * H + u, n, d_gates[k]);
      add_to(dx + k * H + u, n, d_gates[k]);
    }
    store(dc + u, n, d_cell * f);
    store(dh + u, n, splat(0));
  }
}

INLINE void gru_row_backward(float *dh, float *dx, const float *dy, float *saved, int H) {
  FOR_LANES(u, n, H) {
    Vec r = SAVED(0), z = SAVED(1), g = SAVED(2), recalled = SAVED(3);
    Vec d_hidden = load(dh + u, n) + load(dy + u, n);
    Vec d_candidate = d_hidden * (1 - z) * (1 - g * g);
    Vec d_gates[] = {d_candidate * recalled * r * (1 - r), d_hidden * (SAVED(SAVED_HIDDEN) - g) * z * (1 - z), d_candidate};
    UNROLLED for (int k = 0; k < 3; k++) add_to(dx + k * H + u, n, d_gates[k]);
    d_gates[2] *= r;
    UNROLLED for (int k = 0; k < 3; k++) store(saved + k * H + u, n, d_gates[k]);
    store(dh + u, n, d_hidden * z);
  }
}

typedef struct {
  Matrix hidden, cells, inputs, recalled;
  double clip;
} LstmCellArguments;

// One step for each row, for cells with more to them than `recur` has. `recalled` is hidden·W.
static void lstm_cell(const LstmCellArguments *args, Part part) {
  Range rows = share(part, args->hidden.rows, 1);
  for (int row = rows.from; row < rows.to; row++)
    lstm_row(row_of(args->hidden, row), row_of(args->cells, row), row_of(args->inputs, row),
             row_of(args->recalled, row), NULL, args->hidden.cols, args->clip);
}

// In the backward pass `outputs` and `inputs` are their gradients, and `weights` are packed transposed.
typedef struct {
  Matrix outputs, inputs, saved;
  Matrix sequences; // (first row, length), longest first
  Quantized weights[2]; // at 32 bits, `levels` are packed floats
  Matrix state; // a row for each direction of each sequence: h, c, the gates' h·W (4H), and a product's left operand rounded
  double cell;
  Matrix picks; // if given, the row of `inputs` for each of `outputs`; not in the backward pass
} RecurArguments;

// What one task does: one direction of every `groups`-th sequence.
typedef struct {
  Matrix sequences, state;
  int direction, units, gate_cols;
} Lane;

INLINE int length_of(const Lane *lane, int sequence) { return ints_of(lane->sequences, sequence)[1]; }

INLINE int row_at(const Lane *lane, int sequence, int step) {
  return ints_of(lane->sequences, sequence)[0] + (lane->direction ? length_of(lane, sequence) - 1 - step : step);
}

static void for_each_lane(const RecurArguments *args, Part part, void run(const RecurArguments *, const Lane *)) {
  int directions = args->weights[1].levels.rows ? 2 : 1, count = args->sequences.rows;
  int groups = least(count, (part.count + directions - 1) / directions), units = args->outputs.cols / directions;
  for (int task = part.index; task < directions * groups; task += part.count) {
    int direction = task % directions, group = task / directions, size = (count - group + groups - 1) / groups;
    int earlier = group * (count / groups) + least(group, count % groups);
    Lane lane = {block_of(args->sequences, group, 0, size, 2),
                 block_of(args->state, direction * count + earlier, 0, size, args->state.cols),
                 direction, units, args->inputs.cols / directions};
    lane.sequences.stride *= groups;
    for (int i = 0; i < size; i++) fill(row_of(lane.state, i), lane.state.cols, 0);
    run(args, &lane);
  }
}

// The gates' h·W, for rows of state that are zeros or have been through `advance`.
static void recall(Matrix state, Quantized weights, int H, int gate_cols, Ahead *ahead, int step) {
  Matrix h = block_of(state, 0, 0, state.rows, H), gates = block_of(state, 0, 2 * H, state.rows, gate_cols);
  Matrix rounded = block_of(state, 0, 6 * H, state.rows, state.cols - 6 * H);
  if (weights.bits == 8) multiply_operand(gates, h, rounded, weights, (Matrix){.rows = 0});
  else if (weights.bits != 16) multiply_floats(gates, h, rounded, weights, 0, ahead, step % 2);
  else multiply_integers(&(QuantizedProduct){.c = gates, .a = rounded, .b = weights}, (Range){0, state.rows}, (Range){0, gate_cols}, ahead);
}

// Takes a row of state through the gates.
static void advance(float *h, const float *x, float *saved, int H, int cell, int bits) {
  if (bits == 16) {
    float step = h[6 * H + STEP] = unit_step(H);
    if (cell == LSTM) rough_lstm_row(h, h + H, h + 6 * H, x, h + 2 * H, H, 1 / step);
    else rough_gru_row(h, h + 6 * H, x, h + 2 * H, H, 1 / step);
    return;
  }
  if (saved) copy(saved + SAVED_HIDDEN * H, h, H);
  if (cell == LSTM) lstm_row(h, h + H, x, h + 2 * H, saved, H, 0);
  else gru_row(h, x, h + 2 * H, saved, H);
}

INLINE float *saved_at(const RecurArguments *args, const Lane *lane, int row) {
  return row_of(args->saved, row) + lane->direction * SAVED_WIDTH * lane->units;
}

INLINE float *input_at(const RecurArguments *args, const Lane *lane, int row) {
  return row_of(args->inputs, args->picks.rows ? args->picks.ints[row] : row) + lane->direction * lane->gate_cols;
}

static void run_forward(const RecurArguments *args, const Lane *lane) {
  int H = lane->units, direction = lane->direction, active = lane->sequences.rows;
  Quantized weights = args->weights[direction];
  Ahead ahead;
  for (int step = 0; step < length_of(lane, 0); step++) {
    while (length_of(lane, active - 1) <= step) active--;
    clear_ahead(&ahead, QUICKLY);
    for (int i = 0; i < active; i++) {
      int row = row_at(lane, i, step);
      add_ahead(&ahead, input_at(args, lane, row), 0, 1, lane->gate_cols);
      if (args->saved.rows) add_ahead(&ahead, saved_at(args, lane, row), 0, 1, SAVED_WIDTH * H);
    }
    if (step > 0) recall(block_of(lane->state, 0, 0, active, lane->state.cols), weights, H, lane->gate_cols, &ahead, step);
    for (int i = 0; i < active; i++) {
      int row = row_at(lane, i, step);
      float *h = row_of(lane->state, i);
      advance(h, input_at(args, lane, row), args->saved.rows ? saved_at(args, lane, row) : NULL, H, args->cell, weights.bits);
      copy(row_of(args->outputs, row) + direction * H, h, H);
    }
  }
}

typedef struct {
  Matrix state; // rows as in `recur`, which start as zeros
  Quantized weights;
  Matrix inputs, picks, other_inputs, other_picks; // a row's input is the sum of two
} LstmStepArguments;

// One step for each row, for a decoder that chooses its next input as it goes.
static void lstm_step(const LstmStepArguments *args, Part part) {
  Range rows = share(part, args->state.rows, 1);
  int H = args->inputs.cols / 4;
  Ahead ahead;
  clear_ahead(&ahead, QUICKLY);
  for (int row = rows.from; row < rows.to; row++) add_ahead(&ahead, row_of(args->inputs, args->picks.ints[row]), 0, 1, 4 * H);
  recall(block_of(args->state, rows.from, 0, rows.to - rows.from, args->state.cols), args->weights, H, 4 * H, &ahead, 0);
  for (int row = rows.from; row < rows.to; row++) {
    float *h = row_of(args->state, row);
    const float *other = row_of(args->other_inputs, args->other_picks.ints[row]);
    FOR_LANES(u, n, 4 * H) add_to(h + 2 * H + u, n, load(other + u, n));
    advance(h, row_of(args->inputs, args->picks.ints[row]), NULL, H, LSTM, args->weights.bits);
  }
}

static void run_backward(const RecurArguments *args, const Lane *lane) {
  int H = lane->units, direction = lane->direction, active = 0;
  Ahead ahead;
  for (int step = length_of(lane, 0) - 1; step >= 0; step--) {
    while (active < lane->sequences.rows && length_of(lane, active) > step) active++;
    for (int i = 0; i < active; i++) {
      int row = row_at(lane, i, step);
      float *dh = row_of(lane->state, i), *saved = saved_at(args, lane, row), *dx = input_at(args, lane, row);
      const float *dy = row_of(args->outputs, row) + direction * H;
      if (args->cell == LSTM) lstm_row_backward(dh, dh + H, dx, dy, saved, H);
      else gru_row_backward(dh, dx, dy, saved, H);
      copy(dh + 2 * H, saved, lane->gate_cols);
    }
    if (step == 0) break;
    clear_ahead(&ahead, QUICKLY);
    for (int i = 0; i < active; i++) {
      int row = row_at(lane, i, step - 1);
      add_ahead(&ahead, saved_at(args, lane, row), 0, 1, SAVED_HIDDEN * H);
      add_ahead(&ahead, input_at(args, lane, row), 0, 1, lane->gate_cols);
      add_ahead(&ahead, row_of(args->outputs, row) + direction * H, 0, 1, H);
    }
    multiply_floats(block_of(lane->state, 0, 0, active, H), block_of(lane->state, 0, 2 * H, active, lane->gate_cols),
                    block_of(lane->state, 0, 6 * H, active, lane->state.cols - 6 * H), args->weights[direction], 1, &ahead, step % 2);
  }
}

static void recur(const RecurArguments *args, Part part) { for_each_lane(args, part, run_forward); }
static void recur_backward(const RecurArguments *args, Part part) { for_each_lane(args, part, run_backward); }
