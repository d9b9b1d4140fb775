// The WebAssembly host: one thread, no C library.
#define TABLE kernels
#include "table.c"

__attribute__((export_name("run"))) void run(int kernel, const void *arguments) {
  kernels[kernel](arguments, (Part){0, 1});
}
