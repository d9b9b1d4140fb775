#include "pool.h"
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

// Denormal numbers are flushed to zero while a kernel runs: they are a hundred times slower and never matter here.
#if defined(__x86_64__)
#include <xmmintrin.h>
#define FLUSH_DENORMALS 0x8040
static uint64_t float_flags(void) { return _mm_getcsr(); }
static void set_float_flags(uint64_t flags) { _mm_setcsr(flags); }
#elif defined(__aarch64__)
#define FLUSH_DENORMALS (1 << 24)
static uint64_t float_flags(void) {
  uint64_t flags;
  __asm__ volatile("mrs %0, fpcr" : "=r"(flags));
  return flags;
}
static void set_float_flags(uint64_t flags) { __asm__ volatile("msr fpcr, %0" : : "r"(flags)); }
#else
#define FLUSH_DENORMALS 0
static uint64_t float_flags(void) { return 0; }
static void set_float_flags(uint64_t flags) { (void)flags; }
#endif

enum {
  STACK_BYTES = 2 << 20,   // matmul packs its blocks on the stack
  AWAKE_NANOSECONDS = 300000, // longer than the usual gap between two kernels of a step
};

struct Pool {
  Kernel *kernel;
  const void *arguments;
  int parts;
  atomic_int unclaimed, unfinished, sleepers, stopping;
  pthread_mutex_t lock;
  pthread_cond_t wake;
  int helper_count;
  pthread_t helpers[MAX_PARTS];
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

static int64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * (int64_t)1000000000 + now.tv_nsec;
}

static int is_idle(Pool *pool) { return atomic_load(&pool->unclaimed) == 0 && !atomic_load(&pool->stopping); }

// Waiting yields the core, so that other processes lose little to it.
static void wait_for_work(Pool *pool) {
  for (int64_t until = nanoseconds() + AWAKE_NANOSECONDS; nanoseconds() < until; sched_yield())
    if (!is_idle(pool)) return;
  pthread_mutex_lock(&pool->lock);
  atomic_fetch_add(&pool->sleepers, 1);
  while (is_idle(pool)) pthread_cond_wait(&pool->wake, &pool->lock);
  atomic_fetch_sub(&pool->sleepers, 1);
  pthread_mutex_unlock(&pool->lock);
}

static void *help(void *argument) {
  Pool *pool = argument;
  while (!atomic_load(&pool->stopping)) {
    run_unclaimed(pool);
    wait_for_work(pool);
  }
  return NULL;
}

// If the system refuses a thread, the parts simply run on fewer.
static void hire(Pool *pool, int count) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  while (pool->helper_count < count && !pthread_create(&pool->helpers[pool->helper_count], &attributes, help, pool))
    pool->helper_count++;
  pthread_attr_destroy(&attributes);
}

static void wake(Pool *pool, int count) {
  pthread_mutex_lock(&pool->lock);
  while (count-- > 0) pthread_cond_signal(&pool->wake);
  pthread_mutex_unlock(&pool->lock);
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
  while (atomic_load(&pool->unfinished) > 0) sched_yield();
}

Pool *pool_create(void) {
  Pool *pool = calloc(1, sizeof(Pool));
  if (!pool) return NULL;
  pthread_mutex_init(&pool->lock, NULL);
  pthread_cond_init(&pool->wake, NULL);
  return pool;
}

void pool_destroy(Pool *pool) {
  atomic_store(&pool->stopping, 1);
  wake(pool, pool->helper_count);
  for (int i = 0; i < pool->helper_count; i++) pthread_join(pool->helpers[i], NULL);
  pthread_cond_destroy(&pool->wake);
  pthread_mutex_destroy(&pool->lock);
  free(pool);
}
