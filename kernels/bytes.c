// Matrix products in 8 bits. Needs matmul.c.
//
// A row of the left operand is  lowest + step · (0 … 255),  and a column of the right one  scale · (−63 … 63).
// Weights give up a bit so that two products always fit the 16-bit sums of AVX2. The sums are then exact, and the same
// on every instruction set. Four steps of k share a 32-bit lane.
#include "simd.h"

enum { LARGEST_WEIGHT = 63, BYTE_BLOCK = 1 << 17 }; // a block of weights stays in L2

typedef int32_t Quads __attribute__((vector_size(LANES * 4), aligned(4), may_alias));
typedef int16_t Shorts __attribute__((vector_size(LANES * 4)));
typedef uint16_t UnsignedShorts __attribute__((vector_size(LANES * 4)));
typedef uint8_t Bytes __attribute__((vector_size(LANES), aligned(1), may_alias));

#if defined(__SSE2__)
#include <immintrin.h>
#endif

// Each lane gains the dot product of its four unsigned bytes of a and four signed bytes of b.
INLINE Mask add_dots(Mask sums, Mask a, Mask b) {
#if defined(__AVX512VNNI__)
  return (Mask)_mm512_dpbusd_epi32((__m512i)sums, (__m512i)a, (__m512i)b);
#elif defined(__AVX512F__)
  return sums + (Mask)_mm512_madd_epi16(_mm512_maddubs_epi16((__m512i)a, (__m512i)b), _mm512_set1_epi16(1));
#elif defined(__AVX2__)
  return sums + (Mask)_mm256_madd_epi16(_mm256_maddubs_epi16((__m256i)a, (__m256i)b), _mm256_set1_epi16(1));
#else
  Shorts a_even = (Shorts)a & 0xff, a_odd = (Shorts)((UnsignedShorts)a >> 8);
  Shorts b_even = (Shorts)((UnsignedShorts)b << 8) >> 8, b_odd = (Shorts)b >> 8;
#if defined(__wasm_simd128__)
  return sums + __builtin_wasm_dot_s_i32x4_i16x8(a_even, b_even) + __builtin_wasm_dot_s_i32x4_i16x8(a_odd, b_odd);
#elif defined(__SSE2__)
  return sums + (Mask)_mm_madd_epi16((__m128i)a_even, (__m128i)b_even) + (Mask)_mm_madd_epi16((__m128i)a_odd, (__m128i)b_odd);
#else
  Mask pairs = (Mask)(a_even * b_even + a_odd * b_odd);
  return sums + ((Mask)((Bits)pairs << 16) >> 16) + (pairs >> 16);
#endif
#endif
}

// To the nearest whole number, which is left in the low bits.
INLINE Mask rounded(Vec x) { return (Mask)(x + 0x1.8p23f) - 0x4b400000; }

typedef struct {
  Matrix packed, columns, b;
  double transposed;
} QuantizeColumnsArguments;

static void quantize_columns(const QuantizeColumnsArguments *args, Part part) {
  float block[DEPTH_BLOCK * PANEL] __attribute__((aligned(64)));
  int transposed = args->transposed, depth = transposed ? args->b.cols : args->b.rows;
  Range cols = share(part, transposed ? args->b.rows : args->b.cols, PANEL);
  for (int col = cols.from; col < cols.to; col += PANEL) {
    Quads *panel = (Quads *)(args->packed.ints + (size_t)col * args->packed.rows);
    Vec largest[2] = {splat(1e-30f), splat(1e-30f)};
    Mask sums[2] = {{0}, {0}};
    for (int rounding = 0; rounding < 2; rounding++) // the first pass only finds the scales
      for (int from = 0; from < depth; from += DEPTH_BLOCK) {
        int count = least(DEPTH_BLOCK, depth - from);
        pack_block(block, args->b, transposed, from, col, count, least(PANEL, cols.to - col));
        for (int k = 0; k < count; k++)
          for (int half = 0; half < 2; half++) {
            Vec x = *(Vec *)(block + k * PANEL + half * LANES);
            largest[half] = larger(largest[half], larger(x, -x));
            if (!rounding) continue;
            Mask weight = rounded(x * (LARGEST_WEIGHT / largest[half]));
            Quads *quads = panel + (from + k) / 4 * 2 + half;
            sums[half] += weight;
            *quads = (k % 4 ? *quads : (Quads){0}) | (Quads)(((Bits)weight & 0xff) << k % 4 * 8);
          }
      }
    for (int half = 0; half < 2; half++) {
      store(row_of(args->columns, 0) + col + half * LANES, LANES, largest[half] / LARGEST_WEIGHT);
      store(row_of(args->columns, 1) + col + half * LANES, LANES, __builtin_convertvector(sums[half], Vec));
    }
  }
}

typedef struct {
  Matrix bytes, ranges, x; // a range is (lowest, step)
} QuantizeRowsArguments;

static void quantize_rows(const QuantizeRowsArguments *args, Part part) {
  int cols = args->x.cols;
  FOR_SHARED_ROWS(row, args->x.rows) {
    const float *x = row_of(args->x, row);
    Vec highs = splat(0), lows = splat(0), poison = splat(0);
    FOR_LANES(i, n, cols) {
      Vec values = load(x + i, n);
      highs = larger(highs, values), lows = larger(lows, -values), poison += values * 0; // NaN stays NaN
    }
    float lowest = -max_lanes(lows), step = (max_lanes(highs) - lowest + 1e-30f) / 255;
    uint8_t *bytes = (uint8_t *)ints_of(args->bytes, row);
    FOR_LANES(i, n, cols) {
      Bytes levels = __builtin_convertvector(rounded((load(x + i, n) - lowest) * (1 / step)), Bytes);
      if (n >= LANES) *(Bytes *)(bytes + i) = levels;
      else for (int lane = 0; lane < n; lane++) bytes[i + lane] = levels[lane];
    }
    row_of(args->ranges, row)[0] = lowest + sum_lanes(poison);
    row_of(args->ranges, row)[1] = step;
  }
}

typedef struct {
  Matrix c, bytes, ranges, packed, columns, bias;
  double accumulate;
} MatmulBytesArguments;

// AVX2 needs three of its sixteen registers for each product.
#if LANES == 8
#define BYTE_TILE_ROWS 5
#else
#define BYTE_TILE_ROWS TILE_ROWS
#endif

INLINE void byte_tile(const MatmulBytesArguments *args, int row, int col, const int rows) {
  Mask sums[2 * BYTE_TILE_ROWS];
  UNROLLED for (int s = 0; s < 2 * rows; s++) sums[s] = (Mask){0};
  const size_t stride = args->bytes.stride, quads = args->packed.rows;
  const int32_t *a = ints_of(args->bytes, row);
  const Quads *b = (const Quads *)(args->packed.ints + col * quads);
  for (const Quads *end = b + 2 * quads; b < end; a++, b += 2)
    UNROLLED for (int s = 0; s < 2 * rows; s++) sums[s] = add_dots(sums[s], a[s / 2 * stride] + (Mask){0}, b[s % 2]);

  int accumulate = args->accumulate;
  UNROLLED for (int s = 0; s < 2 * rows; s++) {
    int at = col + s % 2 * LANES, n = args->c.cols - at;
    if (n <= 0) continue;
    const float *range = row_of(args->ranges, row + s / 2);
    float *c = row_of(args->c, row + s / 2) + at;
    Vec initial = accumulate ? load(c, n) : args->bias.rows ? load(args->bias.floats + at, n) : splat(0);
    Vec sum = fused(__builtin_convertvector(sums[s], Vec), splat(range[1]), range[0] * load(row_of(args->columns, 1) + at, LANES));
    store(c, n, fused(sum, load(row_of(args->columns, 0) + at, LANES), initial));
  }
}

static void matmul_bytes(const MatmulBytesArguments *shared, Part part) {
  const MatmulBytesArguments args = *shared; // a copy, which stores to c cannot change
  int by_columns = args.c.cols >= 4 * PANEL * part.count || args.c.cols > args.c.rows;
  Range rows = by_columns ? (Range){0, args.c.rows} : share(part, args.c.rows, BYTE_TILE_ROWS);
  Range cols = by_columns ? share(part, args.c.cols, PANEL) : (Range){0, args.c.cols};
  int width = (BYTE_BLOCK / (4 * args.packed.rows * PANEL) + 1) * PANEL;
  for (int from = cols.from; from < cols.to; from += width) {
    int to = least(cols.to, from + width), row = rows.from;
#define BYTE_STRIPS(height) \
  for (; row + height <= rows.to; row += height) \
    for (int col = from; col < to; col += PANEL) byte_tile(&args, row, col, height);
    BYTE_STRIPS(BYTE_TILE_ROWS) BYTE_STRIPS(2) BYTE_STRIPS(1)
  }
}
