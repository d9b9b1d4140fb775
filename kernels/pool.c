#include "pool.h"
#include "system.h"
#include <stdatomic.h>
#include <stdlib.h>

// Denormal numbers are flushed to zero while a kernel runs: they are a hundred times slower and never matter here.
#if defined(__x86_64__)
#include <xmmintrin.h>
#define FLUSH_DENORMALS 0x8040
static uint64_t float_flags(void) { return _mm_getcsr(); }
static void set_float_flags(uint64_t flags) { _mm_setcsr(flags); }
#else
#define FLUSH_DENORMALS (1 << 24)
static uint64_t float_flags(void) {
  uint64_t flags;
  __asm__ volatile("mrs %0, fpcr" : "=r"(flags));
  return flags;
}
static void set_float_flags(uint64_t flags) { __asm__ volatile("msr fpcr, %0" : : "r"(flags)); }
#endif

enum { HELPER_STACK_BYTES = 2 * NEEDED_STACK_BYTES };
// Longer than the usual gap between two kernels of a step.
static const double AWAKE_SECONDS = 300e-6;

struct Pool {
  Kernel *kernel;
  const void *arguments;
  int parts;
  atomic_int unclaimed, unfinished, sleepers, stopping;
  Monitor monitor;
  int helper_count;
  Thread helpers[MAX_PARTS];
};

static void run_part(Kernel *kernel, const void *arguments, Part part) {
  uint64_t flags = float_flags();
  set_float_flags(flags | FLUSH_DENORMALS);
  kernel(arguments, part);
  set_float_flags(flags);
}

// The job's fields are read only after a claim, and the job cannot end before the claimed part does.
static void run_unclaimed(Pool *pool) {
  for (int left = atomic_load(&pool->unclaimed); left > 0;) {
    if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1)) continue;
    run_part(pool->kernel, pool->arguments, (Part){pool->parts - left, pool->parts});
    atomic_fetch_sub(&pool->unfinished, 1);
    left = atomic_load(&pool->unclaimed);
  }
}

static int is_idle(Pool *pool) { return atomic_load(&pool->unclaimed) == 0 && !atomic_load(&pool->stopping); }

// Waiting yields the core, so that other processes lose little to it.
static void wait_for_work(Pool *pool) {
  for (double until = seconds() + AWAKE_SECONDS; seconds() < until; yield_core())
    if (!is_idle(pool)) return;
  monitor_enter(&pool->monitor);
  atomic_fetch_add(&pool->sleepers, 1);
  while (is_idle(pool)) monitor_wait(&pool->monitor);
  atomic_fetch_sub(&pool->sleepers, 1);
  monitor_leave(&pool->monitor);
}

static ThreadResult help(void *argument) {
  Pool *pool = argument;
  while (!atomic_load(&pool->stopping)) {
    run_unclaimed(pool);
    wait_for_work(pool);
  }
  return 0;
}

// If the system refuses a thread, the parts simply run on fewer.
static void hire(Pool *pool, int count) {
  while (pool->helper_count < count && start_thread(&pool->helpers[pool->helper_count], HELPER_STACK_BYTES, help, pool))
    pool->helper_count++;
}

static void wake(Pool *pool, int count) {
  monitor_enter(&pool->monitor);
  while (count-- > 0) monitor_signal(&pool->monitor);
  monitor_leave(&pool->monitor);
}

void pool_run(Pool *pool, Kernel *kernel, const void *arguments, int parts) {
  if (parts == 1) {
    run_part(kernel, arguments, (Part){0, 1});
    return;
  }
  if (pool->helper_count < parts - 1) hire(pool, parts - 1);
  pool->kernel = kernel;
  pool->arguments = arguments;
  pool->parts = parts;
  atomic_store(&pool->unfinished, parts);
  atomic_store(&pool->unclaimed, parts);
  if (atomic_load(&pool->sleepers) > 0) wake(pool, parts - 1);
  run_unclaimed(pool);
  while (atomic_load(&pool->unfinished) > 0) yield_core();
}

Pool *pool_create(void) {
  Pool *pool = calloc(1, sizeof(Pool));
  if (pool) monitor_create(&pool->monitor);
  return pool;
}

void pool_destroy(Pool *pool) {
  atomic_store(&pool->stopping, 1);
  wake(pool, pool->helper_count);
  for (int i = 0; i < pool->helper_count; i++) join_thread(pool->helpers[i]);
  monitor_destroy(&pool->monitor);
  free(pool);
}
