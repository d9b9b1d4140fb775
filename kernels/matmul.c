// Matrix products. The right operand is packed into panels of PANEL columns, and a tile of the result stays in
// registers. Each result is one running sum over k, in order, whatever the tile: a row never depends on its neighbours.
//
// For training, each 32 bits of both operands may be a pair: two steps of k in 16 bits each, packed and tiled like a float.
// With AVX-512 BF16 they are the bfloat16 of bf16.c. Elsewhere they are the whole numbers of quantized.c, with a scale
// for each row of a and each column of b.
#include "simd.h"

// A tile has up to TILE_ROWS rows, and TILE_SUMS vectors in all.
#if defined(__AVX512F__) || defined(__aarch64__)
#define TILE_ROWS 6
#define TILE_SUMS 24
#elif defined(__AVX2__)
#define TILE_ROWS 6
#define TILE_SUMS 12
#else
#define TILE_ROWS 4
#define TILE_SUMS 8
#endif

#if defined(__aarch64__) || defined(__wasm_relaxed_simd__)
#define HAS_PAIRS 0 // they would be no quicker
#else
#define HAS_PAIRS 1
#endif
#if defined(__AVX512BF16__)
#define SCALES_PAIRS 0
#else
#define SCALES_PAIRS 1
#endif

#define UP_TO_4(X, with) X(1, with) X(2, with) X(3, with) X(4, with)
#define UP_TO_5(X, with) UP_TO_4(X, with) X(5, with)
#define UP_TO_6(X, with) UP_TO_5(X, with) X(6, with)
#define JOIN(a, b) a##b
#define UP_TO(n, X, with) JOIN(UP_TO_, n)(X, with)

enum {
  PANEL = 2 * LANES,
  DEPTH_BLOCK = 256, // a tile's rows of A stay in L1
  WIDTH_BLOCK = LANES == 16 ? 384 : 256, // a packed block of B stays in L2
  ROW_BLOCK = 48,    // rows of a transposed A that are copied together
  NARROW_ROWS = 8,   // of a tile that is one vector across
  MOST_SUMS = 24,
};

static const float ZEROS[8 * LANES];

// The last two strips share their rows evenly, since a low strip is slow.
INLINE int strip_height(int rows, int most) { return rows > most && rows < 2 * most ? (rows + 1) / 2 : least(rows, most); }

// Memory that later tiles will read, in pieces. A tile fetches one piece every few steps of k, so nothing waits for it.
enum { PIECE = 64, MOST_PIECES = 1024 };
enum { SLOWLY = 16, QUICKLY = 8 }; // steps for a piece
typedef struct {
  const float **next, **end;
  int steps;
  const float *pieces[MOST_PIECES];
} Ahead;

INLINE void clear_ahead(Ahead *ahead, int steps) { ahead->next = ahead->end = ahead->pieces, ahead->steps = steps; }

INLINE void add_ahead(Ahead *ahead, const float *from, size_t stride, int rows, int cols) {
  const float **end = ahead->end;
  for (int row = 0; CAN_PREFETCH && row < rows; row++)
    for (int col = 0; col < cols && end < ahead->pieces + MOST_PIECES; col += PIECE) *end++ = from + row * stride + col;
  ahead->end = end;
}

// Fetches a piece, and says how many of the steps that are left come before the next.
INLINE int fetch_ahead(Ahead *ahead, int left) {
  if (!CAN_PREFETCH || !ahead || ahead->next == ahead->end) return left;
  const float *piece = *ahead->next++;
  UNROLLED for (int at = 0; at < PIECE; at += CACHE_LINE / 4) prefetch(piece + at);
  return least(left, ahead->steps);
}

// Hides how a pointer advances. Otherwise clang reaches a tile's rows by a chain of additions at each step.
#if defined(__x86_64__)
#define OPAQUE(pointer) __asm__("" : "+r"(pointer))
#else
#define OPAQUE(pointer)
#endif

// `count` steps, in each of which the body moves `b` on by `pitch`.
#define FOR_STEPS(ahead, count, b, pitch) \
  for (int left = count, steps; left > 0; left -= steps) \
    NOT_UNROLLED for (const __typeof__(b) end = b + (steps = fetch_ahead(ahead, left)) * (pitch); b != end;)

// c += a·b, where "c" starts as `initial` (zero if null; a bias has stride 0).
typedef struct {
  const float *a, *b, *initial;
  float *c;
  size_t a_row, a_step, b_panel, initial_stride, c_stride;
  int depth, pairs;
  Ahead *ahead; // may be null
  const float *a_scales, *b_scales;
  size_t a_scale_stride;
} Product;

INLINE Vec add_product(Vec sum, const float *a, Vec b, const int pairs) {
  if (!pairs) return fused(splat(*a), b, sum);
  Mask left = *(const int32_t __attribute__((may_alias)) *)a + (Mask){0};
#if defined(__AVX512BF16__)
  return (Vec)_mm512_dpbf16_ps((__m512)sum, (__m512bh)left, (__m512bh)b);
#else
  return (Vec)add_short_dots((Mask)sum, left, (Mask)b);
#endif
}

// `rows`, `across` and `pairs` are constants at each call, so the sums live in registers. A row's last vector has `last` columns.
INLINE void tile(const Product *p, int col, int last, const int rows, const int across, const int pairs) {
#define COLUMNS(s) (s % across + 1 < across ? LANES : last)
#define INITIAL(s) load((p->initial ? p->initial + col : ZEROS) + s / across * initial_stride + s % across * LANES, COLUMNS(s))
  Vec sums[MOST_SUMS];
  const int is_scaled = pairs && SCALES_PAIRS;
  const size_t initial_stride = p->initial ? p->initial_stride : 0;
  UNROLLED for (int s = 0; s < rows * across; s++) sums[s] = is_scaled ? splat(0) : INITIAL(s);
  const size_t a_row = p->a_row, a_step = p->a_step, b_panel = p->b_panel;
  const float *a = p->a, *b = p->b + col / PANEL * b_panel;
  Ahead *ahead = p->ahead;
  FOR_STEPS(ahead, p->depth, b, PANEL) {
    UNROLLED for (int s = 0; s < rows * across; s++)
      sums[s] = add_product(sums[s], a + s / across * a_row, *(const Vec *)(b + s % across / 2 * b_panel + s % across % 2 * LANES), pairs);
    a += a_step, b += PANEL;
    OPAQUE(a);
  }
  UNROLLED for (int s = 0; s < rows * across * is_scaled; s++) {
    Vec sum = __builtin_convertvector((Mask)sums[s], Vec) * p->a_scales[s / across * p->a_scale_stride];
    sums[s] = fused(sum, load(p->b_scales + col + s % across * LANES, COLUMNS(s)), INITIAL(s));
  }
  float *c = p->c + col;
  const size_t c_stride = p->c_stride;
  UNROLLED for (int s = 0; s < rows * across; s++) store(c + s / across * c_stride + s % across * LANES, COLUMNS(s), sums[s]);
}

// Each shape of tile is a function of its own, so that its loop has all the registers.
// A few rows take several panels at once, which keeps enough sums going to hide the latency of each.
typedef void Tile(const Product *p, int col, int last);
#define WIDEST(rows) (8 * rows <= TILE_SUMS && rows <= 2 ? 8 : 4 * rows <= TILE_SUMS ? 4 : 2)
#define TILE(name, rows, across, last, pairs) \
  static void name##_##rows##_##pairs(const Product *p, int col, __attribute__((unused)) int cut) { tile(p, col, last, rows, across, pairs); }
#define TILES(rows, pairs) TILE(wide, rows, WIDEST(rows), LANES, pairs) TILE(panel, rows, 2, cut, pairs) TILE(narrow, rows, 1, cut, pairs)
#define TILE_NAMES(rows, pairs) {WIDEST(rows) * LANES, wide_##rows##_##pairs, panel_##rows##_##pairs, narrow_##rows##_##pairs},
UP_TO(TILE_ROWS, TILES, 0)
TILE(narrow, NARROW_ROWS, 1, cut, 0)
#if HAS_PAIRS
UP_TO(TILE_ROWS, TILES, 1)
#endif

// At most TILE_ROWS rows.
static void multiply_strip(const Product *p, int rows, int cols) {
  static const struct { int width; Tile *wide, *panel, *narrow; } all[] = {
    UP_TO(TILE_ROWS, TILE_NAMES, 0)
#if HAS_PAIRS
    UP_TO(TILE_ROWS, TILE_NAMES, 1)
#endif
  };
  __auto_type tiles = all + p->pairs * TILE_ROWS + rows - 1;
  int col = 0;
  for (; col + tiles->width <= cols; col += tiles->width) tiles->wide(p, col, LANES);
  for (; cols - col > LANES; col += PANEL) tiles->panel(p, col, cols - col - LANES);
  if (col < cols) tiles->narrow(p, col, cols - col);
}

INLINE void skip_rows(Product *p, int rows) {
  p->a += rows * p->a_row;
  p->c += rows * p->c_stride;
  if (p->a_scales) p->a_scales += rows * p->a_scale_stride;
  if (p->initial) p->initial += rows * p->initial_stride;
}

static void multiply_block(Product p, int rows, int cols) {
  for (int height; rows > 0; skip_rows(&p, height), rows -= height) {
    if (cols <= LANES && rows >= NARROW_ROWS && !p.pairs) narrow_NARROW_ROWS_0(&p, 0, cols), height = NARROW_ROWS;
    else multiply_strip(&p, height = strip_height(rows, TILE_ROWS), cols);
  }
}

// b is (depth, cols).
static void pack_plain(float *to, Matrix b) {
  for (int k = 0; k < b.rows; k++) {
    const float *from = row_of(b, k);
    for (int col = 0; col < b.cols; col += PANEL) {
      float *line = to + (size_t)col * b.rows + k * PANEL;
      int n = b.cols - col;
      if (k + 4 < b.rows) __builtin_prefetch(from + 4 * (size_t)b.stride + col);
      *(Vec *)line = load(from + col, n);
      *(Vec *)(line + LANES) = n > LANES ? load(from + col + LANES, n - LANES) : splat(0);
    }
  }
}

// Exchanges the off-diagonal blocks of each square of twice this side.
INLINE void exchange_blocks(Vec *rows, const int side) {
  Mask is_right = (lane_numbers() & side) != 0;
  UNROLLED for (int i = 0; i < LANES; i++) {
    if (i & side) continue;
    Vec upper = rows[i], lower = rows[i + side];
    rows[i] = choose(is_right, swapped(lower, side), upper), rows[i + side] = choose(is_right, lower, swapped(upper, side));
  }
}

// A square of LANES, of which `from` has only so many rows and columns.
INLINE void transpose_square(float *to, const float *from, size_t stride, int rows, int cols) {
  Vec square[LANES];
  UNROLLED for (int i = 0; i < LANES; i++) square[i] = i < rows ? load(from + i * stride, cols) : splat(0);
  UNROLLED for (int side = 1; side < LANES; side *= 2) exchange_blocks(square, side);
  UNROLLED for (int i = 0; i < LANES; i++) if (i < cols) *(Vec *)(to + i * PANEL) = square[i];
}

// b is (cols, depth).
static void pack_transposed(float *to, Matrix b) {
  for (int col = 0; col < (b.rows + PANEL - 1) / PANEL * PANEL; col += LANES) {
    float *half = to + (size_t)(col - col % PANEL) * b.cols + col % PANEL;
    FOR_LANES(k, n, b.cols) {
      if (n >= LANES && col + LANES <= b.rows) transpose_square(half + k * PANEL, row_of(b, col) + k, b.stride, LANES, LANES);
      else transpose_square(half + k * PANEL, row_of(b, col) + k, b.stride, b.rows - col, n);
    }
  }
}

static void pack_block(float *to, Matrix b, int transposed, int k, int col, int depth, int cols) {
  if (transposed) pack_transposed(to, block_of(b, col, k, cols, depth));
  else pack_plain(to, block_of(b, k, col, depth, cols));
}

// c = a·b for a packed b. Used in turn `from_right` and not, a b that is too large for the cache is partly still there.
static void multiply_packed_with(Matrix c, Matrix a, const float *packed, int accumulate, int pairs, Ahead *ahead, int from_right) {
  Product p = {.a = a.floats, .a_row = a.stride, .a_step = 1, .b_panel = (size_t)a.cols * PANEL, .depth = a.cols,
               .initial_stride = c.stride, .c_stride = c.stride, .pairs = pairs, .ahead = ahead};
  // Narrow blocks: the first rows pull them from far caches, and the others find them near.
  enum { WIDTH = 4 * PANEL };
  for (int done = 0; done < c.cols; done += WIDTH) {
    int col = from_right ? (c.cols - 1) / WIDTH * WIDTH - done : done;
    p.b = packed + (size_t)col * a.cols;
    p.c = c.floats + col;
    p.initial = accumulate ? p.c : NULL;
    multiply_block(p, c.rows, least(WIDTH, c.cols - col));
  }
}

INLINE void multiply_packed(Matrix c, Matrix a, const float *packed, int accumulate, int pairs) {
  multiply_packed_with(c, a, packed, accumulate, pairs, NULL, 0);
}

typedef struct {
  Matrix packed, b;
  double transposed;
} PackArguments;

static void pack(const PackArguments *args, Part part) {
  int transposed = args->transposed;
  int depth = transposed ? args->b.cols : args->b.rows;
  Range cols = share(part, transposed ? args->b.rows : args->b.cols, PANEL);
  for (int col = cols.from; col < cols.to; col += 4 * PANEL)
    pack_block(args->packed.floats + (size_t)col * depth, args->b, transposed, 0, col, depth, least(4 * PANEL, cols.to - col));
}

enum { PLAIN, TRANSPOSED, PACKED };

typedef struct {
  Matrix c, a, b, bias;
  double a_layout, b_layout, accumulate, pairs;
  Matrix a_scales, b_scales; // each a column
} MatmulArguments;

// Of the next block of b, the part that is to be fetched during these rows of c, out of all `height`.
INLINE void add_share_ahead(Ahead *ahead, Matrix next, int row, int rows, int height) {
  int from = (int64_t)next.rows * row / height, to = (int64_t)next.rows * (row + rows) / height;
  add_ahead(ahead, row_of(next, from), next.stride, to - from, next.cols);
}

static void multiply_plain(Product p, int height, int cols, Matrix next) {
  for (int row = 0, rows; row < height; row += rows, skip_rows(&p, rows)) {
    rows = strip_height(height - row, TILE_ROWS);
    int following = least(TILE_ROWS, height - row - rows);
    clear_ahead(p.ahead, SLOWLY);
    add_ahead(p.ahead, p.a + rows * p.a_row, p.a_row, following, p.depth);
    if (p.initial == p.c) add_ahead(p.ahead, p.c + rows * p.c_stride, p.c_stride, following, cols);
    add_share_ahead(p.ahead, next, row, rows, height);
    multiply_strip(&p, rows, cols);
  }
}

// Copies a transposed a's rows into strips first: in place, each step of k would touch another page.
static void multiply_transposed(Product p, Matrix a, int cols, Matrix next) {
  enum { STRIPS = ROW_BLOCK / TILE_ROWS, COPIED = TILE_ROWS > 4 ? 8 : 4, PITCH = DEPTH_BLOCK * TILE_ROWS + 16 };
  float strips[STRIPS * PITCH] __attribute__((aligned(64)));
  p.a_row = 1;
  p.a_step = TILE_ROWS;
  for (int first = 0; first < a.cols; first += ROW_BLOCK) {
    int count = least(ROW_BLOCK, a.cols - first);
    for (int k = 0; k < a.rows; k++) {
      const float *from = row_of(a, k) + first;
      float *to = strips + k * TILE_ROWS;
      if (first + ROW_BLOCK + COPIED <= a.cols)
        UNROLLED for (int s = 0; s < STRIPS; s++) __builtin_memcpy(to + s * PITCH, from + s * TILE_ROWS, 4 * COPIED);
      else for (int at = 0; at < count; at += TILE_ROWS, to += PITCH) copy(to, from + at, least(TILE_ROWS, count - at));
    }
    Matrix later = block_of(a, 0, first + count, a.rows, least(ROW_BLOCK, a.cols - first - count));
    for (int row = 0; row < count; row += TILE_ROWS) {
      int rows = least(TILE_ROWS, count - row);
      clear_ahead(p.ahead, SLOWLY);
      if (p.initial == p.c) add_ahead(p.ahead, p.c + rows * p.c_stride, p.c_stride, least(TILE_ROWS, a.cols - first - row - rows), cols);
      add_share_ahead(p.ahead, later, row, rows, count);
      add_share_ahead(p.ahead, next, first + row, rows, a.cols);
      p.a = strips + row / TILE_ROWS * PITCH;
      multiply_strip(&p, rows, cols);
      skip_rows(&p, rows);
    }
  }
}

// Where b has these steps of k and these columns, in its own layout.
INLINE Matrix source_of(Matrix b, int layout, int whole_depth, int k, int col, int depth, int cols) {
  if (layout == PLAIN) return block_of(b, k, col, depth, cols);
  if (layout == TRANSPOSED) return block_of(b, col, k, cols, depth);
  return (Matrix){{b.floats + (size_t)col * whole_depth + (size_t)k * PANEL}, (cols + PANEL - 1) / PANEL, depth * PANEL, whole_depth * PANEL, 0};
}

// c = a·b + bias, or c += a·b.
static void matmul(const MatmulArguments *args, Part part) {
  float block[DEPTH_BLOCK * WIDTH_BLOCK] __attribute__((aligned(64)));
  Ahead ahead;
  Matrix a = args->a, c = args->c;
  int a_layout = args->a_layout, b_layout = args->b_layout;
  int depth = a_layout == TRANSPOSED ? a.rows : a.cols;
  // Parts with their own columns pack nothing twice, but there must be enough columns to go round.
  int by_columns = c.cols >= 4 * PANEL * part.count || c.cols > c.rows;
  Range rows = by_columns ? (Range){0, c.rows} : share(part, c.rows, TILE_ROWS);
  Range cols = by_columns ? share(part, c.cols, WIDEST(TILE_ROWS) * LANES) : (Range){0, c.cols};
  int height = rows.to - rows.from;
  int blocks = (depth + DEPTH_BLOCK - 1) / DEPTH_BLOCK, even_depth = (depth + blocks - 1) / blocks;
  int even_width = b_layout == PACKED && height <= 8 * TILE_ROWS ? 4 * PANEL : WIDTH_BLOCK;

  for (int col = cols.from; col < cols.to; col += even_width) {
    int width = least(even_width, cols.to - col);
    float b_scales[WIDTH_BLOCK];
    for (int j = 0; j < width && args->b_scales.rows; j++) b_scales[j] = *row_of(args->b_scales, col + j);
    for (int k = 0; k < depth; k += even_depth) {
      Product p = {.c = row_of(c, rows.from) + col, .c_stride = c.stride, .depth = least(even_depth, depth - k),
                   .pairs = args->pairs, .ahead = &ahead, .b_scales = b_scales, .a_scale_stride = args->a_scales.stride};
      if (args->a_scales.rows) p.a_scales = row_of(args->a_scales, rows.from);
      if (k > 0 || args->accumulate) p.initial = p.c, p.initial_stride = c.stride;
      else if (args->bias.rows) p.initial = args->bias.floats + col;

      Matrix source = source_of(args->b, b_layout, depth, k, col, p.depth, width), next = {.rows = 0};
      if (k + even_depth < depth) next = source_of(args->b, b_layout, depth, k + even_depth, col, least(even_depth, depth - k - even_depth), width);
      else if (col + width < cols.to) next = source_of(args->b, b_layout, depth, 0, col + width, even_depth, least(even_width, cols.to - col - width));
      if (b_layout == PACKED) p.b = source.floats, p.b_panel = source.stride;
      else {
        (b_layout == TRANSPOSED ? pack_transposed : pack_plain)(block, source);
        p.b = block, p.b_panel = (size_t)p.depth * PANEL;
      }

      if (a_layout == TRANSPOSED) {
        multiply_transposed(p, block_of(a, k, rows.from, p.depth, height), width, next);
      } else {
        p.a = row_of(a, rows.from) + k, p.a_row = a.stride, p.a_step = 1;
        if (width > PANEL) multiply_plain(p, height, width, next);
        else p.ahead = NULL, multiply_block(p, height, width);
      }
    }
  }
}
