// All kernels as one unit, compiled once for each instruction set with TABLE as that build's name.
#include "matmul.c"
#include "bf16.c"
#include "adam.c"
#include "crf.c"
#include "rows.c"
#include "transformer.c"
#include "quantized.c"
#include "spans.c"
#include "recurrent.c"
#include "attention.c"

#define ENTRY(name) static void name##_entry(const void *arguments, Part part) { name(arguments, part); }
KERNELS(ENTRY)

#define LIST(name) name##_entry,
Kernel *const TABLE[KERNEL_COUNT] = {KERNELS(LIST)};
