// What the hosts (addon.c, wasm.c) and the kernels agree on.
//
// A kernel takes one struct of arguments, which src/engine/backend.ts writes field by field: each field is a Matrix
// or a double. Kernels trust their arguments; src/engine/kernels/ checks them.
//
// Work is cut into parts that touch separate outputs and may run in any order. No sum depends on how it was cut,
// so neither do the results.
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef struct {
  union {
    float *floats;
    int32_t *ints;
    uint64_t address; // keeps the layout the same where pointers have 32 bits
  };
  int32_t rows, cols, stride, padding;
} Matrix; // an absent one has no rows

typedef struct {
  int index, count;
} Part;

typedef void Kernel(const void *arguments, Part part);

// In the order of KERNEL_NAMES in src/engine/backend.ts.
#define KERNELS(X) \
  X(matmul) X(pack) X(gather) X(scatter) X(column_sums) X(dropout) X(exponential) X(cross_entropy) X(adam) \
  X(lstm_cell) X(lstm_step) X(recur) X(recur_backward) X(crf_forward) X(crf_backward) X(crf_viterbi) \
  X(spans) X(span_vectors) X(span_vectors_backward) X(neighbour_sums) \
  X(clear) X(softmax) X(row_dots) X(scale_rows) \
  X(layer_norm) X(layer_norm_backward) X(activate) X(rotate) X(self_attention) \
  X(widen) X(quantize) X(round_rows) X(round_columns) X(matmul_quantized) X(to_bf16)

#define COUNT_ONE(name) +1
enum { KERNEL_COUNT = 0 KERNELS(COUNT_ONE) };
