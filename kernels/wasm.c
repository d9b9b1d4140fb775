// The WebAssembly host: one thread, no C library.
#define TABLE kernels
#include "table.c"

__attribute__((export_name("run"))) void run(int kernel, const void *arguments) {
  kernels[kernel](arguments, (Part){0, 1});
}

// Tells the two modules apart.
#if defined(__wasm_relaxed_simd__)
__attribute__((export_name("relaxed"))) void relaxed(void) {}
#endif
