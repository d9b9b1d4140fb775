// The Node-API host. Each worker that loads it gets its own pool.
// The build defines SETS, which lists the instruction sets, best first, and SOURCES_DIGEST.
#define NAPI_VERSION 8
#define NAPI_EXTERN
#include "pool.h"
#include "processor.h"
#include "system.h"
#include <node_api.h>
#if defined(__linux__)
#include <sys/mman.h>
#endif

#define NODE_API_CALLS(X) \
  X(create_function) X(create_int64) X(create_object) X(create_string_utf8) X(get_cb_info) X(get_instance_data) \
  X(get_typedarray_info) X(get_value_int32) X(get_value_int64) X(set_instance_data) X(set_named_property) \
  X(throw_error) X(throw_type_error)
#define DECLARE_CALL(name) __typeof__(napi_##name) *name;

#if defined(_WIN32)
// Linking to these would fix the program's name as node.exe. Bun, Deno and Electron have them too.
static struct {
  NODE_API_CALLS(DECLARE_CALL)
} napi;

static int find_node_api(void) {
  HMODULE host = GetModuleHandleW(NULL);
  if (!GetProcAddress(host, "napi_create_function")) host = GetModuleHandleW(L"libnode.dll");
#define FIND_CALL(name) &&(napi.name = (void *)GetProcAddress(host, "napi_" #name))
  return host NODE_API_CALLS(FIND_CALL);
}
#else
#define LINK_CALL(name) napi_##name,
static const struct {
  NODE_API_CALLS(DECLARE_CALL)
} napi = {NODE_API_CALLS(LINK_CALL)};

static int find_node_api(void) { return 1; }
#endif

#define DECLARE_SET(name) extern Kernel *const name##_kernels[];
SETS(DECLARE_SET)

// run(kernel, address of the arguments, parts), with one set's kernels as the function's data.
static napi_value run(napi_env env, napi_callback_info info) {
  size_t count = 3;
  napi_value values[3];
  void *kernels, *pool;
  int32_t kernel, parts;
  int64_t arguments;
  if (napi.get_cb_info(env, info, &count, values, NULL, &kernels) || napi.get_instance_data(env, &pool) ||
      napi.get_value_int32(env, values[0], &kernel) || napi.get_value_int64(env, values[1], &arguments) ||
      napi.get_value_int32(env, values[2], &parts) || kernel < 0 || kernel >= KERNEL_COUNT || parts < 1 ||
      parts > MAX_PARTS) {
    napi.throw_type_error(env, NULL, "Expected a kernel number, an address and a number of parts.");
    return NULL;
  }
  pool_run(pool, ((Kernel *const *)kernels)[kernel], (const void *)(uintptr_t)arguments, parts);
  return NULL;
}

static napi_value address_of(napi_env env, napi_callback_info info) {
  size_t count = 1;
  napi_value array, address;
  void *data;
  if (napi.get_cb_info(env, info, &count, &array, NULL, NULL) ||
      napi.get_typedarray_info(env, array, NULL, NULL, &data, NULL, NULL) ||
      napi.create_int64(env, (int64_t)(uintptr_t)data, &address)) {
    napi.throw_type_error(env, NULL, "Expected a typed array.");
    return NULL;
  }
  return address;
}

// Only advice, so a refusal changes nothing.
static napi_value advise_huge(napi_env env, napi_callback_info info) {
  size_t count = 1, length;
  napi_value array;
  void *data;
  if (napi.get_cb_info(env, info, &count, &array, NULL, NULL) ||
      napi.get_typedarray_info(env, array, NULL, &length, &data, NULL, NULL))
    return NULL;
#if defined(__linux__)
  uintptr_t page = 2 << 20, from = ((uintptr_t)data + page - 1) / page * page, to = ((uintptr_t)data + length) / page * page;
  if (from < to) madvise((void *)from, to - from, MADV_HUGEPAGE);
#endif
  return NULL;
}

static void export_function(napi_env env, napi_value object, const char *name, napi_callback callback, void *data) {
  napi_value function;
  napi.create_function(env, name, NAPI_AUTO_LENGTH, callback, data, &function);
  napi.set_named_property(env, object, name, function);
}

static void release_pool(napi_env env, void *pool, void *hint) {
  (void)env, (void)hint;
  pool_destroy(pool);
}

NAPI_MODULE_INIT() {
  if (!find_node_api()) return NULL;
  if (own_stack_bytes() < NEEDED_STACK_BYTES) {
    napi.throw_error(env, NULL, "this thread has less than 1.5 MB of stack");
    return NULL;
  }
  Pool *pool = pool_create();
  if (!pool) {
    napi.throw_error(env, NULL, "out of memory");
    return NULL;
  }
  napi.set_instance_data(env, pool, release_pool, NULL);

  napi_value runners, digest;
  napi.create_object(env, &runners);
#define OFFER_SET(name) \
  if (runs_##name()) export_function(env, runners, #name, run, (void *)name##_kernels);
  SETS(OFFER_SET)
  napi.set_named_property(env, exports, "runners", runners);
  napi.create_string_utf8(env, SOURCES_DIGEST, NAPI_AUTO_LENGTH, &digest);
  napi.set_named_property(env, exports, "sourcesDigest", digest);
  export_function(env, exports, "addressOf", address_of, NULL);
  export_function(env, exports, "adviseHuge", advise_huge, NULL);
  return exports;
}
