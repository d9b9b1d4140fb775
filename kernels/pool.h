#pragma once
#include "kernels.h"

// Helper threads for one caller. They start when first needed, and sleep when there is no work.
typedef struct Pool Pool;

enum {
  MAX_PARTS = 256,
  // Kernels pack their blocks on the stack, and may take 1 MB of it. The rest is for whatever calls them.
  NEEDED_STACK_BYTES = 3 << 19,
};

Pool *pool_create(void);
void pool_destroy(Pool *pool);
// Returns when all parts are done. The caller works too, and takes any part that no helper has come for.
void pool_run(Pool *pool, Kernel *kernel, const void *arguments, int parts);
