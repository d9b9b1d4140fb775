// Matrix products in whole numbers, for tagging. Needs matmul.c, rows.c and transformer.c. Sums are exact.
//
//   bits  a row of the left operand     a column of the right one  steps of k in a lane
//   8     lowest + step · (0 … 255)     scale · (−127 … 127)       4
//   16    step · a vector of LENGTH     the same                   2
//
// In 8 bits, both operands first go through the same orthogonal transform, which leaves their product as it is and
// spreads a few large values over their neighbours (Ashkboos et al. 2024). Weights give up a bit where two products must
// fit a sum of 16 bits, and in the plain form, which has no transform.
// In 16 bits, no sum can exceed LENGTH² (Cauchy and Schwarz), and a product is right to about one part in 5,000.
#include "simd.h"

// How the instruction set multiplies bytes.
//
//   WIDENS_BYTES   It cannot. The left operand's levels are kept in 16 bits, and the right one's are widened as they load.
//   SIGNED_LEFT    The left operand's levels are kept less 128.
//   WEIGHT_OFFSET  The right operand's must be from 0 to 127, so they are kept with this added.
//   SPLITS_SHORTS  It multiplies bytes so much quicker that a 16-bit level is kept as 256 · high + low, and low · low is
//                  left out. For that to be small, the largest level is LENGTH, which the separate sums allow.
//   PAIRS_APART    It multiplies half a vector at a time, so a vector has all lanes' first 16 bits, and then their second.
#if defined(__AVX2__)
enum { WIDENS_BYTES = 0, SIGNED_LEFT = 0, WEIGHT_OFFSET = 0, SPLITS_SHORTS = 0, PAIRS_APART = 0 };
#elif defined(__ARM_FEATURE_DOTPROD)
enum { WIDENS_BYTES = 0, SIGNED_LEFT = 1, WEIGHT_OFFSET = 0, SPLITS_SHORTS = 1, PAIRS_APART = 0 };
#elif defined(__aarch64__)
enum { WIDENS_BYTES = 0, SIGNED_LEFT = 1, WEIGHT_OFFSET = 0, SPLITS_SHORTS = 0, PAIRS_APART = 1 };
#elif defined(__wasm_relaxed_simd__)
enum { WIDENS_BYTES = 0, SIGNED_LEFT = 1, WEIGHT_OFFSET = 64, SPLITS_SHORTS = 0, PAIRS_APART = 0 };
#else
enum { WIDENS_BYTES = 1, SIGNED_LEFT = 0, WEIGHT_OFFSET = 0, SPLITS_SHORTS = 0, PAIRS_APART = 0 };
#endif

#if defined(__AVX512VNNI__) || !(defined(__AVX2__) || defined(__wasm_relaxed_simd__))
#define LARGEST_BYTE_WEIGHT 127
#else
#define LARGEST_BYTE_WEIGHT 63
#endif

enum { LARGEST_PLAIN_WEIGHT = 63, LENGTH = 32500 };
enum { WEIGHT_BLOCK_BYTES = 1 << 17 }; // a block of weights stays in L2
enum { HADAMARD_BLOCK = 64, MAX_DEPTH = 1 << 16 };

typedef int32_t Ints __attribute__((vector_size(LANES * 4), aligned(4), may_alias));
typedef int8_t Bytes __attribute__((vector_size(LANES * 4)));
typedef int16_t HalfShorts __attribute__((vector_size(LANES * 2), aligned(2), may_alias));
typedef int8_t HalfBytes __attribute__((vector_size(LANES * 2), aligned(1), may_alias));
typedef uint8_t QuarterBytes __attribute__((vector_size(LANES), aligned(1), may_alias));

// Of two vectors of four lanes: each lane's first or second 16 bits.
INLINE Mask halves_of(Mask a, Mask b, const int i) {
  Shorts x = (Shorts)a, y = (Shorts)b;
  return (Mask)(Shorts){x[i], x[i + 2], x[i + 4], x[i + 6], y[i], y[i + 2], y[i + 4], y[i + 6]};
}

// Each lane gains the dot product of its four bytes of a and of b.
INLINE Mask add_byte_dots(Mask sums, Mask a, Mask b) {
#if defined(__AVX512VNNI__)
  return (Mask)_mm512_dpbusd_epi32((__m512i)sums, (__m512i)a, (__m512i)b);
#elif defined(__AVX512F__)
  return add_short_dots(sums, (Mask)_mm512_maddubs_epi16((__m512i)a, (__m512i)b), (Mask)_mm512_set1_epi16(1));
#elif defined(__AVX2__)
  return add_short_dots(sums, (Mask)_mm256_maddubs_epi16((__m256i)a, (__m256i)b), (Mask)_mm256_set1_epi16(1));
#elif defined(__ARM_FEATURE_DOTPROD)
  return vdotq_s32(sums, (int8x16_t)b, (int8x16_t)a);
#elif defined(__aarch64__)
  int8x16_t x = (int8x16_t)pairs_apart(a), y = (int8x16_t)b;
  return vpadalq_s16(sums, vmlal_high_s8(vmull_s8(vget_low_s8(x), vget_low_s8(y)), x, y));
#elif defined(__wasm_relaxed_simd__)
  return __builtin_wasm_relaxed_dot_i8x16_i7x16_add_s_i32x4((Bytes)a, (Bytes)b, sums);
#else
  (void)a, (void)b; // the bytes are widened instead
  return sums;
#endif
}

// To the nearest whole number, which the addition leaves in the low bits.
INLINE Mask rounded(Vec x) { return (Mask)(x + 0x1.8p23f) - 0x4b400000; }

// Stores a whole vector's worth, so rows have room to spare.
INLINE void store_levels(int32_t *row, int at, Mask levels, const int bits) {
#if LANES == 8
  __m128i shorts = _mm_packs_epi32(_mm256_castsi256_si128((__m256i)levels), _mm256_extracti128_si256((__m256i)levels, 1));
  if (bits == 16) _mm_storeu_si128((__m128i *)((int16_t *)row + at), shorts);
  else _mm_storel_epi64((__m128i *)((uint8_t *)row + at), _mm_packus_epi16(shorts, shorts));
#else
  if (bits == 16 && SPLITS_SHORTS) {
    QuarterBytes *to = (QuarterBytes *)((int16_t *)row + at);
    to[0] = __builtin_convertvector((levels + 128) >> 8, QuarterBytes), to[1] = __builtin_convertvector(levels, QuarterBytes);
  } else if (bits == 16 || WIDENS_BYTES) *(HalfShorts *)((int16_t *)row + at) = __builtin_convertvector(levels, HalfShorts);
  else *(QuarterBytes *)((uint8_t *)row + at) = __builtin_convertvector(levels, QuarterBytes);
#endif
}

// The transform: in each whole block of k, signs that look random, and then Hadamard's matrix / √64.
INLINE Vec hadamard_signs(Mask k) { return choose((Mask)scramble((Bits)k + 1) < 0, splat(-0.125f), splat(0.125f)); }

INLINE void butterfly(Vec *low, Vec *high) {
  Vec sum = *low + *high;
  *high = *low - *high, *low = sum;
}

INLINE Vec lane_butterfly(Vec x, const int distance) {
  return fused(x, choose((lane_numbers() & distance) != 0, splat(-1), splat(1)), swapped(x, distance));
}

static void transform_row(float *to, const float *x, int cols) {
  enum { COUNT = HADAMARD_BLOCK / LANES };
  Vec signs[COUNT];
  UNROLLED for (int v = 0; v < COUNT; v++) signs[v] = hadamard_signs(lane_numbers() + v * LANES);
  int at = 0;
  for (; at + HADAMARD_BLOCK <= cols; at += HADAMARD_BLOCK) {
    Vec block[COUNT];
    UNROLLED for (int v = 0; v < COUNT; v++) {
      Vec y = lane_butterfly(lane_butterfly(load(x + at + v * LANES, LANES) * signs[v], 1), 2);
      if (LANES > 4) y = lane_butterfly(y, 4 % LANES);
      if (LANES > 8) y = lane_butterfly(y, 8 % LANES);
      block[v] = y;
    }
    UNROLLED for (int distance = 1; distance < COUNT; distance *= 2)
      UNROLLED for (int v = 0; v < COUNT; v++) if (!(v & distance)) butterfly(block + v, block + v + distance);
    UNROLLED for (int v = 0; v < COUNT; v++) store(to + at + v * LANES, LANES, block[v]);
  }
  copy(to + at, x + at, cols - at);
}

// The same down the columns of a packed panel.
static void transform_panel(Vec *panel, int depth) {
  for (; depth >= HADAMARD_BLOCK; depth -= HADAMARD_BLOCK, panel += 2 * HADAMARD_BLOCK) {
    for (int v = 0; v < 2 * HADAMARD_BLOCK; v++) panel[v] *= hadamard_signs(v / 2 + (Mask){0});
    for (int distance = 2; distance < 2 * HADAMARD_BLOCK; distance *= 2)
      for (int first = 0; first < 2 * HADAMARD_BLOCK; first += 2 * distance)
        for (int v = first; v < first + distance; v++) butterfly(panel + v, panel + v + distance);
  }
}

typedef struct {
  Matrix levels;  // panels of PANEL columns
  Matrix columns; // two rows: each column's scale, and the sum of its levels
  double bits, transformed;
} Quantized;

typedef struct {
  Quantized to;
  Matrix b;
  double transposed;
} QuantizeArguments;

static void quantize(const QuantizeArguments *args, Part part) {
  float block[DEPTH_BLOCK * PANEL] __attribute__((aligned(64)));
  int transposed = args->transposed, depth = transposed ? args->b.cols : args->b.rows;
  int bits = args->to.bits, steps = 32 / bits;
  float top = bits == 16 ? LENGTH : args->to.transformed ? LARGEST_BYTE_WEIGHT : LARGEST_PLAIN_WEIGHT;
  Range cols = share(part, transposed ? args->b.rows : args->b.cols, PANEL);
  for (int col = cols.from; col < cols.to; col += PANEL) {
    Ints *panel = (Ints *)(args->to.levels.ints + (size_t)col * args->to.levels.rows);
    Vec largest[2] = {splat(1e-30f), splat(1e-30f)}, squares[2] = {splat(1e-30f), splat(1e-30f)}, inverses[2];
    Mask sums[2] = {{0}, {0}};
#define FOR_WEIGHTS(body) \
  for (int from = 0; from < depth; from += DEPTH_BLOCK) { \
    pack_block(block, args->b, transposed, from, col, least(DEPTH_BLOCK, depth - from), least(PANEL, cols.to - col)); \
    if (args->to.transformed) transform_panel((Vec *)block, least(DEPTH_BLOCK, depth - from)); \
    for (int k = from; k < least(depth, from + DEPTH_BLOCK); k++) \
      UNROLLED for (int half = 0; half < 2; half++) { \
        Vec x = *(Vec *)(block + (k - from) * PANEL + half * LANES); \
        body \
      } \
  }
    FOR_WEIGHTS(largest[half] = larger(largest[half], magnitude(x)); squares[half] += x * x;)
    for (int half = 0; half < 2; half++)
      inverses[half] = top / (bits == 8 || SPLITS_SHORTS ? largest[half] : square_root(squares[half])) + squares[half] * 0;
    for (int v = 0; v < 2 * args->to.levels.rows; v++) panel[v] = (Ints){0};
    FOR_WEIGHTS(
      Mask level = rounded(x * inverses[half]);
      sums[half] = (Mask)((Bits)sums[half] + (Bits)level);
      if (bits == 16 && SPLITS_SHORTS) { // the high bytes of four steps, and then their low bytes
        panel[k / 4 * 4 + half] |= (Ints)(((Bits)((level + 128) >> 8) & 0xff) << k % 4 * 8);
        panel[k / 4 * 4 + 2 + half] |= (Ints)(((Bits)level & 0xff) << k % 4 * 8);
      } else {
        if (bits == 8) level += (int)WEIGHT_OFFSET;
        panel[(k >> steps / 2) * 2 + half] |= (Ints)(((Bits)level & ((1u << bits) - 1)) << (k & (steps - 1)) * bits);
      }
    )
    for (int v = 0; v < 2 * args->to.levels.rows; v += 2) {
      Mask x = panel[v], y = panel[v + 1];
      // Widened, a vector has two steps of k for the whole panel.
      if (WIDENS_BYTES && bits == 8) panel[v] = halves_of(x, y, 0), panel[v + 1] = halves_of(x, y, 1);
      if (PAIRS_APART) panel[v] = pairs_apart(x), panel[v + 1] = pairs_apart(y);
    }
    for (int half = 0; half < 2; half++) {
      store(row_of(args->to.columns, 0) + col + half * LANES, LANES, 1 / inverses[half]);
      store(row_of(args->to.columns, 1) + col + half * LANES, LANES, __builtin_convertvector(sums[half], Vec));
    }
  }
}

typedef struct {
  Matrix out, levels, scales; // the levels are bytes, with no gap between rows
} WidenArguments;

static void widen(const WidenArguments *args, Part part) {
  typedef int8_t Levels __attribute__((vector_size(LANES), aligned(1), may_alias));
  FOR_SHARED_ROWS(row, args->out.rows) {
    const int8_t *levels = (const int8_t *)args->levels.ints + (size_t)row * args->out.cols;
    float *out = row_of(args->out, row), scale = *row_of(args->scales, row);
    FOR_LANES(i, n, args->out.cols) {
      Mask whole = __builtin_convertvector(__builtin_convertvector(*(const Levels *)(levels + i), HalfShorts), Mask);
      store(out + i, n, __builtin_convertvector(whole, Vec) * scale);
    }
  }
}

// A rounded row begins with the value of level 0 and the step, and its levels with the next cache line. NaN stays NaN.
// Only with a WEIGHT_OFFSET, there is also the sum of its levels.
enum { ORIGIN, STEP, TOTAL, ROW_HEAD = 16 };

INLINE void round_row(float *to, const float *x, const float *next, int cols, const int bits) {
  Vec highs = splat(0), lows = splat(0), squares = splat(0);
  int at = 0;
  for (; at + 2 * LANES <= cols; at += 2 * LANES) {
    Vec a = load(x + at, LANES), b = load(x + at + LANES, LANES);
    prefetch(next + at / 2);
    squares += fused(a, a, b * b), highs = larger(highs, larger(a, b)), lows = smaller(lows, smaller(a, b));
  }
  FOR_LANES(i, n, cols - at) {
    Vec a = load(x + at + i, n);
    squares += a * a, highs = larger(highs, a), lows = smaller(lows, a);
  }
  float length = __builtin_sqrtf(sum_lanes(squares) + 1e-30f), lowest = bits == 8 ? -max_lanes(-lows) : 0;
  float range = max_lanes(highs) - lowest;
  if (bits == 16) range = SPLITS_SHORTS ? max_lanes(larger(highs, -lows)) : length;
  float step = (range + 1e-30f) / (bits == 8 ? 255 : LENGTH) + length * 0, inverse = 1 / step;
  const int shift = bits == 8 && SIGNED_LEFT ? 128 : 0;
  Mask totals = {0};
  FOR_LANES(i, n, cols) {
    prefetch(next + (cols + i) / 2);
    Mask levels = rounded((load(x + i, n) - lowest) * inverse) - shift;
    store_levels((int32_t *)to + ROW_HEAD, i, levels, bits);
    totals += levels & (lane_numbers() < n);
  }
  to[ORIGIN] = shift ? lowest + shift * step : lowest, to[STEP] = step;
  if (bits == 8 && WEIGHT_OFFSET != 0) ((int32_t *)to)[TOTAL] = totals[0] + totals[1] + totals[2] + totals[3];
}

// The step in 16 bits of a row whose values are known to lie within ±1. Its length can be 2³¹ / LENGTH.
INLINE float unit_step(int cols) { return (SPLITS_SHORTS || cols < 4 ? 1 : __builtin_sqrtf(cols) / 2) / LENGTH; }

typedef struct {
  Matrix rounded, x;
  double bits, transformed;
  double activated, activation; // whether x goes through an activation first, and which
} RoundRowsArguments;

static void round_rows(const RoundRowsArguments *args, Part part) {
  float transformed[MAX_DEPTH] __attribute__((aligned(64)));
  int activation = args->activation == GELU ? ROUGH_GELU : args->activation;
  FOR_SHARED_ROWS(row, args->x.rows) {
    const float *x = row_of(args->x, row), *next = x + args->x.stride;
    if (args->activated) activate_any(transformed, x, NULL, args->x.cols, 0, activation), x = transformed;
    if (args->transformed) transform_row(transformed, x, args->x.cols), x = transformed;
    if (args->bits == 8) round_row(row_of(args->rounded, row), x, next, args->x.cols, 8);
    else round_row(row_of(args->rounded, row), x, next, args->x.cols, 16);
  }
}

typedef struct {
  Matrix pairs, steps, x;
} RoundColumnsArguments;

// Rounds each column to 16 bits, for `matmul`: pairs[i][j] has the levels of x[2i][j] and x[2i + 1][j], or 0 for the latter.
static void round_columns(const RoundColumnsArguments *args, Part part) {
  enum { WIDTH = 1024 };
  Matrix x = args->x;
  Range cols = share(part, x.cols, CACHE_LINE / 4);
  for (int from = cols.from; from < cols.to; from += WIDTH) {
    int width = least(WIDTH, cols.to - from);
    Vec factors[WIDTH / LANES];
#define FOR_PAIRS(body) \
  for (int row = 0; row < x.rows; row += 2) { \
    const float *first = row_of(x, row) + from, *second = first + x.stride; \
    FOR_LANES(j, n, width) { \
      prefetch(first + 4 * (size_t)x.stride + j), prefetch(second + 4 * (size_t)x.stride + j); \
      Vec upper = load(first + j, n), lower = row + 1 < x.rows ? load(second + j, n) : splat(0), *factor = factors + j / LANES; \
      body; \
    } \
  }
    fill((float *)factors, (width + LANES - 1) / LANES * LANES, 1e-30f);
    FOR_PAIRS(*factor = fused(upper, upper, fused(lower, lower, *factor)))
    FOR_LANES(j, n, width) {
      Vec step = square_root(factors[j / LANES]) / (float)LENGTH;
      store(args->steps.floats + from + j, n, step);
      factors[j / LANES] = 1 / step;
    }
    FOR_PAIRS(store(row_of(args->pairs, row / 2) + from + j, n, (Vec)(((Bits)rounded(upper * *factor) & 0xffff) | (Bits)rounded(lower * *factor) << 16)))
  }
}

typedef struct {
  Matrix c, a; // a's rows are rounded
  Quantized b;
  Matrix bias;
  double accumulate;
} QuantizedProduct;

// A tile's rows, and its vectors across. A product may need registers besides its sum.
#if defined(__AVX512F__)
#define INTEGER_TILE_ROWS 6
#define INTEGER_TILE_WIDTH 4
#elif defined(__aarch64__)
#define INTEGER_TILE_ROWS 5
#define INTEGER_TILE_WIDTH 4
#elif defined(__wasm_simd128__)
#define INTEGER_TILE_ROWS 4
#define INTEGER_TILE_WIDTH 2
#else
#define INTEGER_TILE_ROWS 5
#define INTEGER_TILE_WIDTH 2
#endif

// Turns a tile's sums into its results. Only the last vector of a row may be cut short.
INLINE void finish_tile(const QuantizedProduct *p, const Mask *sums, int row, int col, const int rows, const int across, const int bits) {
  float *c = row_of(p->c, row) + col;
  const float *initial = p->accumulate ? c : p->bias.rows ? p->bias.floats + col : ZEROS;
  const float *head = row_of(p->a, row), *scales = row_of(p->b.columns, 0) + col, *totals = row_of(p->b.columns, 1) + col;
  const size_t c_stride = p->c.stride, initial_stride = p->accumulate ? c_stride : 0, a_stride = p->a.stride;
  const int last = p->c.cols - col - (across - 1) * LANES;
  UNROLLED for (int i = 0; i < rows; i++) {
    Vec step = splat(head[STEP]), origin = splat(head[ORIGIN]);
    int32_t excess = bits == 8 ? WEIGHT_OFFSET * ((const int32_t *)head)[TOTAL] : 0;
    UNROLLED for (int v = 0; v < across; v++) {
      int at = v * LANES, n = v + 1 < across ? LANES : last;
      Vec sum = __builtin_convertvector(sums[i * across + v] - excess, Vec);
      if (bits == 16 && SPLITS_SHORTS) sum = fused(sum, splat(256), __builtin_convertvector(sums[(rows + i) * across + v], Vec)) * 256;
      if (bits == 8) sum = fused(sum, step, origin * load(totals + at, LANES));
      else sum *= step;
      store(c + at, n, fused(sum, load(scales + at, LANES), load(initial + at, n)));
    }
    c += c_stride, initial += initial_stride, head += a_stride;
  }
}

INLINE void integer_tile(const QuantizedProduct *p, Ahead *ahead, int row, int col, const int rows, const int across, const int bits) {
  Mask sums[MOST_SUMS];
  const int widens = bits == 8 && WIDENS_BYTES, splits = bits == 16 && SPLITS_SHORTS;
  UNROLLED for (int s = 0; s < rows * across << splits; s++) sums[s] = (Mask){0};
  const size_t stride = p->a.stride, lanes = p->b.levels.rows;
  const int32_t *a = ints_of(p->a, row) + ROW_HEAD;
  const Ints *b = (const Ints *)(p->b.levels.ints + col * lanes);
  FOR_STEPS(ahead, lanes << widens >> splits, b, 2 << splits >> widens) {
    UNROLLED for (int s = 0; s < rows * across; s++) {
      Mask left = a[s / across * stride] + (Mask){0};
      const Ints *panel = b + s % across / 2 * 2 * lanes;
      const int half = s % across % 2;
      if (splits) {
        Mask low = a[s / across * stride + 1] + (Mask){0}, *mixed = sums + rows * across + s;
        sums[s] = add_byte_dots(sums[s], left, panel[half]);
        *mixed = add_byte_dots(add_byte_dots(*mixed, left, panel[2 + half]), low, panel[half]);
      } else if (widens) sums[s] = add_short_dots(sums[s], left, (Mask) __builtin_convertvector(((const HalfBytes *)panel)[half], Shorts));
      else sums[s] = bits == 8 ? add_byte_dots(sums[s], left, panel[half]) : add_short_dots(sums[s], left, panel[half]);
    }
    a += 1 << splits, b += 2 << splits >> widens;
    OPAQUE(a);
  }
  finish_tile(p, sums, row, col, rows, across, bits);
}

// Each shape of tile is a function of its own, so that its loop has all the registers.
typedef void IntegerTile(const QuantizedProduct *p, Ahead *ahead, int row, int col);
#define INTEGER_TILE(name, rows, across, bits) \
  static void integer_##name##_##rows##_##bits(const QuantizedProduct *p, Ahead *ahead, int row, int col) { \
    integer_tile(p, ahead, row, col, rows, across, bits); \
  }
#define WIDE(bits) (bits == 16 && SPLITS_SHORTS ? 2 : INTEGER_TILE_WIDTH)
#define INTEGER_TILES(rows, bits) \
  INTEGER_TILE(wide, rows, WIDE(bits), bits) INTEGER_TILE(panel, rows, 2, bits) INTEGER_TILE(narrow, rows, 1, bits)
#define INTEGER_NAMES(rows, bits) \
  {WIDE(bits) > 2 ? integer_wide_##rows##_##bits : NULL, integer_panel_##rows##_##bits, integer_narrow_##rows##_##bits},
UP_TO(INTEGER_TILE_ROWS, INTEGER_TILES, 8) UP_TO(INTEGER_TILE_ROWS, INTEGER_TILES, 16)
INTEGER_TILE(narrow, NARROW_ROWS, 1, 8) INTEGER_TILE(narrow, NARROW_ROWS, 1, 16)

// With `fetches_own`, each strip fetches the next one's part of c, and its share of the `next` block of weights.
static void integer_block(const QuantizedProduct *p, Range rows, Range cols, Matrix next, Ahead *ahead, int fetches_own) {
  static const struct { IntegerTile *wide, *panel, *narrow; } tiles[2][INTEGER_TILE_ROWS] = {
      {UP_TO(INTEGER_TILE_ROWS, INTEGER_NAMES, 8)}, {UP_TO(INTEGER_TILE_ROWS, INTEGER_NAMES, 16)}};
  int row = rows.from, is_short = p->b.bits == 16;
  if (cols.to - cols.from <= LANES)
    for (; row + NARROW_ROWS <= rows.to; row += NARROW_ROWS)
      (is_short ? integer_narrow_NARROW_ROWS_16 : integer_narrow_NARROW_ROWS_8)(p, NULL, row, cols.from);
  for (int height; row < rows.to; row += height) {
    height = strip_height(rows.to - row, INTEGER_TILE_ROWS);
    if (fetches_own) {
      clear_ahead(ahead, rows.to - rows.from < 128 ? QUICKLY : SLOWLY);
      add_ahead(ahead, row_of(p->c, row + height) + cols.from, p->c.stride, least(height, rows.to - row - height), cols.to - cols.from);
      add_share_ahead(ahead, next, row - rows.from, height, rows.to - rows.from);
    }
    int col = cols.from;
    for (; tiles[is_short][0].wide && cols.to - col > (INTEGER_TILE_WIDTH - 1) * LANES; col += INTEGER_TILE_WIDTH * LANES)
      tiles[is_short][height - 1].wide(p, ahead, row, col);
    for (; cols.to - col > LANES; col += PANEL) tiles[is_short][height - 1].panel(p, ahead, row, col);
    if (col < cols.to) tiles[is_short][height - 1].narrow(p, ahead, row, col);
  }
}

enum { COLUMN_UNIT = INTEGER_TILE_WIDTH * LANES };

// Meanwhile it fetches what `ahead` has, or if that is nothing, what it will need itself.
static void multiply_integers(const QuantizedProduct *p, Range rows, Range cols, Ahead *ahead) {
  int lanes = p->b.levels.rows, width = (WEIGHT_BLOCK_BYTES / (4 * lanes * COLUMN_UNIT) + 1) * COLUMN_UNIT;
  int fetches_own = ahead->next == ahead->end && cols.to - cols.from > PANEL;
  for (int from = cols.from; from < cols.to; from += width) {
    Range block = {from, least(cols.to, from + width)};
    int pieces = least(width, cols.to - block.to) * lanes / PIECE;
    integer_block(p, rows, block, (Matrix){{p->b.levels.floats + (size_t)block.to * lanes}, pieces, PIECE, PIECE, 0}, ahead, fetches_own);
  }
}

// c = a·b + bias, or c += a·b.
static void matmul_quantized(const QuantizedProduct *p, Part part) {
  int by_columns = p->c.cols >= 4 * PANEL * part.count || p->c.cols > p->c.rows;
  Ahead ahead;
  clear_ahead(&ahead, SLOWLY);
  if (by_columns) multiply_integers(p, (Range){0, p->c.rows}, share(part, p->c.cols, COLUMN_UNIT), &ahead);
  else multiply_integers(p, share(part, p->c.rows, INTEGER_TILE_ROWS), (Range){0, p->c.cols}, &ahead);
}

// In the place of a number of bits: the levels are packed pairs.
enum { BF16 = 0 };

// c = a·b or c += a·b on this thread, where b's levels are packed floats or pairs.
static void multiply_floats(Matrix c, Matrix a, Matrix rounded, Quantized b, int accumulate, Ahead *ahead, int from_right) {
  if (b.bits == BF16) {
    rounded.cols = (a.cols + 1) / 2;
    to_bf16(&(Bf16Arguments){rounded, a, 0}, (Part){0, 1});
    a = rounded;
  }
  multiply_packed_with(c, a, b.levels.floats, accumulate, b.bits == BF16, ahead, from_right);
}

// c = a·b + bias on this thread, at b's precision.
static void multiply_operand(Matrix c, Matrix a, Matrix rounded, Quantized b, Matrix bias) {
  if (b.bits == 32 || b.bits == BF16) {
    for (int row = 0; row < c.rows && bias.rows; row++) copy(row_of(c, row), bias.floats, c.cols);
    multiply_floats(c, a, rounded, b, bias.rows, NULL, 0);
    return;
  }
  round_rows(&(RoundRowsArguments){rounded, a, b.bits, b.transformed, 0, 0}, (Part){0, 1});
  matmul_quantized(&(QuantizedProduct){.c = c, .a = rounded, .b = b, .bias = bias}, (Part){0, 1});
}
