// The Node-API host. It has no global state, so each worker that loads it gets its own pool.
#define NAPI_VERSION 8
#include "pool.h"
#include <node_api.h>
#include <sys/mman.h>

typedef struct {
  const char *name;
  Kernel *const *kernels;
} InstructionSet;

extern Kernel *const baseline_kernels[], *const avx2_kernels[], *const avx512_kernels[], *const vnni_kernels[],
    *const bf16_kernels[];

// Those that this processor runs, best first.
static int supported_sets(InstructionSet *sets) {
  int count = 0;
#if defined(__x86_64__)
  int avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  int avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw");
#if !defined(WITHOUT_BF16)
  // Only AMD's processors start these products as often as float32 ones, and so gain by them.
  if (avx512 && __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bf16") && __builtin_cpu_is("amd"))
    sets[count++] = (InstructionSet){"bf16", bf16_kernels};
#endif
#if !defined(WITHOUT_VNNI)
  if (avx512 && __builtin_cpu_supports("avx512vnni")) sets[count++] = (InstructionSet){"vnni", vnni_kernels};
#endif
  if (avx512) sets[count++] = (InstructionSet){"avx512", avx512_kernels};
  if (avx2) sets[count++] = (InstructionSet){"avx2", avx2_kernels};
#endif
#if defined(__aarch64__)
  sets[count++] = (InstructionSet){"neon", baseline_kernels};
#else
  sets[count++] = (InstructionSet){"baseline", baseline_kernels};
#endif
  return count;
}

// run(kernel, address of the arguments, parts), with one set's kernels as the function's data.
static napi_value run(napi_env env, napi_callback_info info) {
  size_t count = 3;
  napi_value values[3];
  void *kernels, *pool;
  int32_t kernel, parts;
  int64_t arguments;
  if (napi_get_cb_info(env, info, &count, values, NULL, &kernels) || napi_get_instance_data(env, &pool) ||
      napi_get_value_int32(env, values[0], &kernel) || napi_get_value_int64(env, values[1], &arguments) ||
      napi_get_value_int32(env, values[2], &parts) || kernel < 0 || kernel >= KERNEL_COUNT || parts < 1 ||
      parts > MAX_PARTS) {
    napi_throw_type_error(env, NULL, "Expected a kernel number, an address and a number of parts.");
    return NULL;
  }
  pool_run(pool, ((Kernel *const *)kernels)[kernel], (const void *)(uintptr_t)arguments, parts);
  return NULL;
}

static napi_value address_of(napi_env env, napi_callback_info info) {
  size_t count = 1;
  napi_value array, address;
  void *data;
  if (napi_get_cb_info(env, info, &count, &array, NULL, NULL) ||
      napi_get_typedarray_info(env, array, NULL, NULL, &data, NULL, NULL) ||
      napi_create_int64(env, (int64_t)(uintptr_t)data, &address)) {
    napi_throw_type_error(env, NULL, "Expected a typed array.");
    return NULL;
  }
  return address;
}

// Only advice, so a refusal changes nothing.
static napi_value advise_huge(napi_env env, napi_callback_info info) {
  size_t count = 1, length;
  napi_value array;
  void *data;
  if (napi_get_cb_info(env, info, &count, &array, NULL, NULL) ||
      napi_get_typedarray_info(env, array, NULL, &length, &data, NULL, NULL))
    return NULL;
#if defined(MADV_HUGEPAGE)
  uintptr_t page = 2 << 20, from = ((uintptr_t)data + page - 1) / page * page, to = ((uintptr_t)data + length) / page * page;
  if (from < to) madvise((void *)from, to - from, MADV_HUGEPAGE);
#endif
  return NULL;
}

static void export_function(napi_env env, napi_value object, const char *name, napi_callback callback, void *data) {
  napi_value function;
  napi_create_function(env, name, NAPI_AUTO_LENGTH, callback, data, &function);
  napi_set_named_property(env, object, name, function);
}

static void release_pool(napi_env env, void *pool, void *hint) {
  (void)env, (void)hint;
  pool_destroy(pool);
}

NAPI_MODULE_INIT() {
  Pool *pool = pool_create();
  if (!pool) {
    napi_throw_error(env, NULL, "Out of memory.");
    return NULL;
  }
  napi_set_instance_data(env, pool, release_pool, NULL);

  InstructionSet sets[5];
  napi_value runners;
  napi_create_object(env, &runners);
  for (int i = 0, count = supported_sets(sets); i < count; i++)
    export_function(env, runners, sets[i].name, run, (void *)sets[i].kernels);
  napi_set_named_property(env, exports, "runners", runners);
  export_function(env, exports, "addressOf", address_of, NULL);
  export_function(env, exports, "adviseHuge", advise_huge, NULL);
  return exports;
}
