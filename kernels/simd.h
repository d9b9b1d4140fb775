// One vector type, as wide as the instruction set being compiled for, and the functions on it.
#pragma once
#include "kernels.h"

#if defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX2__)
#define LANES 8
#else
#define LANES 4
#endif

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define INLINE static inline __attribute__((always_inline))
#if defined(__clang__)
#define UNROLLED _Pragma("clang loop unroll(full)")
#define NOT_UNROLLED _Pragma("clang loop unroll(disable)")
#else
#define UNROLLED _Pragma("GCC unroll 32")
#define NOT_UNROLLED
#endif

typedef float Vec __attribute__((vector_size(LANES * 4), aligned(4), may_alias));
typedef int32_t Mask __attribute__((vector_size(LANES * 4)));
typedef uint32_t Bits __attribute__((vector_size(LANES * 4)));
typedef int16_t Shorts __attribute__((vector_size(LANES * 4)));

// Stands for log 0. Unlike −∞ it survives subtraction from itself.
#define IMPOSSIBLE (-1e30f)

INLINE int least(int a, int b) { return a < b ? a : b; }
INLINE float *row_of(Matrix m, int row) { return m.floats + (size_t)row * m.stride; }
INLINE int32_t *ints_of(Matrix m, int row) { return m.ints + (size_t)row * m.stride; }

INLINE Matrix block_of(Matrix m, int row, int col, int rows, int cols) {
  m.floats = row_of(m, row) + col;
  m.rows = rows;
  m.cols = cols;
  return m;
}

enum { CACHE_LINE = 64, FLOATS_AHEAD = 1024 };

#if defined(__wasm__)
#define CAN_PREFETCH 0
#else
#define CAN_PREFETCH 1
#endif

// Asks for a line to be brought into L2. Any address will do.
INLINE void prefetch(const void *address) { __builtin_prefetch(address, 0, 2); }

typedef struct {
  int from, to;
} Range;

// This part's share of `total` items, cut at multiples of `unit`.
INLINE Range share(Part part, int total, int unit) {
  int64_t units = (total + unit - 1) / unit;
  return (Range){least(total, units * part.index / part.count * unit),
                 least(total, units * (part.index + 1) / part.count * unit)};
}

#define FOR_SHARED_ROWS(row, total) \
  for (int row = share(part, total, 1).from, last = share(part, total, 1).to; row < last; row++)

INLINE Vec splat(float x) { return x - (Vec){0}; }
INLINE Vec choose(Mask mask, Vec yes, Vec no) { return (Vec)((mask & (Mask)yes) | (~mask & (Mask)no)); }

// b if either is NaN.
INLINE Vec larger(Vec a, Vec b) {
#if defined(__AVX512F__)
  return (Vec)_mm512_max_ps((__m512)a, (__m512)b);
#elif defined(__AVX2__)
  return (Vec)_mm256_max_ps((__m256)a, (__m256)b);
#elif defined(__wasm_simd128__)
  return __builtin_wasm_pmax_f32x4(b, a);
#else
  return choose(a > b, a, b);
#endif
}

INLINE Vec smaller(Vec a, Vec b) {
#if defined(__AVX512F__)
  return (Vec)_mm512_min_ps((__m512)a, (__m512)b);
#elif defined(__AVX2__)
  return (Vec)_mm256_min_ps((__m256)a, (__m256)b);
#elif defined(__wasm_simd128__)
  return __builtin_wasm_pmin_f32x4(b, a);
#else
  return choose(a < b, a, b);
#endif
}

INLINE Vec magnitude(Vec x) { return (Vec)((Bits)x & 0x7fffffff); }

INLINE Mask lane_numbers(void) {
  Mask lanes;
  UNROLLED for (int i = 0; i < LANES; i++) lanes[i] = i;
  return lanes;
}

// The end of a row goes through the same vector code as the rest, so a value's result never depends on its column.
#define FOR_LANES(at, n, total) for (int at = 0, n; (n = (total) - at) > 0; at += LANES)

#if defined(__AVX512F__)
INLINE Vec load_some(const float *from, int n) { return (Vec)_mm512_maskz_loadu_ps((1 << n) - 1, from); }
INLINE void store_some(float *to, int n, Vec x) { _mm512_mask_storeu_ps(to, (1 << n) - 1, (__m512)x); }
#elif defined(__AVX2__)
INLINE Vec load_some(const float *from, int n) { return (Vec)_mm256_maskload_ps(from, (__m256i)(lane_numbers() < n)); }
// In pieces, since a masked store is very slow on AMD.
INLINE void store_some(float *to, int n, Vec x) {
  __m128 rest = _mm256_castps256_ps128((__m256)x);
  if (n & 4) _mm_storeu_ps(to, rest), rest = _mm256_extractf128_ps((__m256)x, 1), to += 4;
  if (n & 2) _mm_storel_pi((__m64 *)to, rest), rest = _mm_movehl_ps(rest, rest), to += 2;
  if (n & 1) _mm_store_ss(to, rest);
}
#else
INLINE Vec load_some(const float *from, int n) { return (Vec){from[0], n > 1 ? from[1] : 0, n > 2 ? from[2] : 0, 0}; }
INLINE void store_some(float *to, int n, Vec x) {
  to[0] = x[0];
  if (n > 1) to[1] = x[1];
  if (n > 2) to[2] = x[2];
}
#endif

// The first n lanes, or all of them. Lanes beyond n read as zero.
INLINE Vec load(const float *from, int n) { return n >= LANES ? *(const Vec *)from : load_some(from, n); }

INLINE Vec load_or(const float *from, int n, float rest) {
  if (n >= LANES) return *(const Vec *)from;
  return choose(lane_numbers() < n, load_some(from, n), splat(rest));
}

INLINE void store(float *to, int n, Vec x) {
  if (n >= LANES) *(Vec *)to = x;
  else store_some(to, n, x);
}

INLINE void add_to(float *to, int n, Vec x) { store(to, n, load(to, n) + x); }
INLINE void fill(float *to, int count, float value) { FOR_LANES(i, n, count) store(to + i, n, splat(value)); }
INLINE void copy(float *to, const float *from, int count) { FOR_LANES(i, n, count) store(to + i, n, load(from + i, n)); }

// Lane i takes from[places[i]].
INLINE Vec gathered(const float *from, Mask places) {
#if defined(__AVX512F__)
  return (Vec)_mm512_i32gather_ps((__m512i)places, from, 4);
#else
  Vec values;
  UNROLLED for (int i = 0; i < LANES; i++) values[i] = from[places[i]];
  return values;
#endif
}

// Lane i takes lane i ^ distance.
INLINE Vec swapped(Vec x, const int distance) {
#if defined(__AVX512F__)
  return (Vec)_mm512_permutexvar_ps((__m512i)(lane_numbers() ^ distance), (__m512)x);
#elif defined(__AVX2__)
  return (Vec)_mm256_permutevar8x32_ps((__m256)x, (__m256i)(lane_numbers() ^ distance));
#else
  return (Vec){x[distance], x[1 ^ distance], x[2 ^ distance], x[3 ^ distance]};
#endif
}

#define FOLD_LANES(x, fold) \
  if (LANES > 8) x = fold(swapped(x, 8 % LANES), x); \
  if (LANES > 4) x = fold(swapped(x, 4 % LANES), x); \
  x = fold(swapped(x, 2), x); \
  return fold(swapped(x, 1), x)[0];

INLINE Vec plus(Vec a, Vec b) { return a + b; }
INLINE float sum_lanes(Vec x) { FOLD_LANES(x, plus) }
INLINE float max_lanes(Vec x) { FOLD_LANES(x, larger) }

INLINE float max_of(const float *values, int count) {
  Vec best = splat(IMPOSSIBLE);
  FOR_LANES(i, n, count) best = larger(best, load_or(values + i, n, IMPOSSIBLE));
  return max_lanes(best);
}

// a·b + c, for sums of two products: left to itself, the compiler may fuse another one in each copy of a loop.
INLINE Vec fused(Vec a, Vec b, Vec c) {
#if defined(__AVX512F__)
  return (Vec)_mm512_fmadd_ps((__m512)a, (__m512)b, (__m512)c);
#elif defined(__AVX2__)
  return (Vec)_mm256_fmadd_ps((__m256)a, (__m256)b, (__m256)c);
#elif defined(__aarch64__)
  return vfmaq_f32(c, a, b);
#elif defined(__wasm_relaxed_simd__)
  return __builtin_wasm_relaxed_madd_f32x4(a, b, c);
#else
  return a * b + c;
#endif
}

// Of a vector of four lanes: each lane's first 16 bits, and then each one's second.
INLINE Mask pairs_apart(Mask a) {
  Shorts x = (Shorts)a;
  return (Mask)(Shorts){x[0], x[2], x[4], x[6], x[1], x[3], x[5], x[7]};
}

// Each lane gains the dot product of its two 16-bit numbers of a and of b. On ARM, b has its pairs apart.
INLINE Mask add_short_dots(Mask sums, Mask a, Mask b) {
#if defined(__AVX512VNNI__)
  __asm__("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b)); // clang would split the intrinsic in two
  return sums;
#elif defined(__AVX512F__)
  return sums + (Mask)_mm512_madd_epi16((__m512i)a, (__m512i)b);
#elif defined(__AVX2__)
  return sums + (Mask)_mm256_madd_epi16((__m256i)a, (__m256i)b);
#elif defined(__SSE2__)
  return sums + (Mask)_mm_madd_epi16((__m128i)a, (__m128i)b);
#elif defined(__wasm_simd128__)
  return sums + __builtin_wasm_dot_s_i32x4_i16x8((Shorts)a, (Shorts)b);
#else
  int16x8_t x = (int16x8_t)pairs_apart(a), y = (int16x8_t)b;
  return vmlal_high_s16(vmlal_s16(sums, vget_low_s16(x), vget_low_s16(y)), x, y);
#endif
}

INLINE Vec square_root(Vec x) {
#if defined(__AVX512F__)
  return (Vec)_mm512_sqrt_ps((__m512)x);
#elif defined(__AVX2__)
  return (Vec)_mm256_sqrt_ps((__m256)x);
#else
  return (Vec){__builtin_sqrtf(x[0]), __builtin_sqrtf(x[1]), __builtin_sqrtf(x[2]), __builtin_sqrtf(x[3])};
#endif
}

// eˣ = 2ᵏ·eʳ with |r| ≤ ln 2 / 2, and a Taylor series for eʳ. NaN stays NaN. x must not be above 87.
INLINE Vec exp_of_bounded(Vec x) {
  Mask vanishes = x < -80.0f;
  Vec shifted = x * 1.44269504f + 0x1.8p23f; // leaves k in the low bits
  Vec k = shifted - 0x1.8p23f;
  Vec r = x - k * 0.693359375f + k * 2.12194440e-4f; // ln 2 in two pieces, the first exact
  Vec series = 1 + r * (1 + r * (0.5f + r * (1 / 6.0f + r * (1 / 24.0f + r * (1 / 120.0f + r * (1 / 720.0f))))));
  return choose(vanishes, splat(0), series * (Vec)(((Bits)shifted + 127) << 23));
}

INLINE Vec exp_of(Vec x) { return exp_of_bounded(choose(x > 87.0f, splat(87), x)); }

// ln x = k·ln 2 + 2·atanh((m − 1) / (m + 1)) with x = 2ᵏ·m and m near 1. NaN stays NaN.
INLINE Vec log_of(Vec x) {
  Mask k = (Mask)((Bits)x - 0x3f3504f3) >> 23; // 0x3f3504f3 is √½
  Vec m = (Vec)((Bits)x - ((Bits)k << 23));
  Vec s = (m - 1) / (m + 1), s2 = s * s;
  Vec series = 2 * s * (1 + s2 * (1 / 3.0f + s2 * (0.2f + s2 * (1 / 7.0f + s2 * (1 / 9.0f)))));
  Vec result = __builtin_convertvector(k, Vec) * 0.693147181f + series + x * 0;
  return choose(x < 1e-37f, splat(IMPOSSIBLE), result);
}

INLINE Vec sigmoid_of(Vec x) { return 1 / (1 + exp_of(-x)); }
INLINE Vec tanh_of(Vec x) { return 2 * sigmoid_of(2 * x) - 1; }
INLINE float scalar_exp(float x) { return exp_of(splat(x))[0]; }
INLINE float scalar_log(float x) { return log_of(splat(x))[0]; }
