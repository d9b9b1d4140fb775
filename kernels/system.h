// What the addon needs of the operating system: threads, a lock to sleep on, a clock, and the size of the stack.
// On Linux it calls only what glibc 2.17 and musl both have, so one file serves both.
#pragma once
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef HANDLE Thread;
typedef DWORD ThreadResult;
typedef struct {
  SRWLOCK lock;
  CONDITION_VARIABLE condition;
} Monitor;

static inline int start_thread(Thread *thread, size_t stack_bytes, ThreadResult (*body)(void *), void *argument) {
  *thread = CreateThread(NULL, stack_bytes, body, argument, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  return *thread != NULL;
}

static inline void join_thread(Thread thread) { WaitForSingleObject(thread, INFINITE), CloseHandle(thread); }
static inline void yield_core(void) { SwitchToThread(); }

static inline void monitor_create(Monitor *m) { *m = (Monitor){SRWLOCK_INIT, CONDITION_VARIABLE_INIT}; }
static inline void monitor_destroy(Monitor *m) { (void)m; }
static inline void monitor_enter(Monitor *m) { AcquireSRWLockExclusive(&m->lock); }
static inline void monitor_leave(Monitor *m) { ReleaseSRWLockExclusive(&m->lock); }
static inline void monitor_wait(Monitor *m) { SleepConditionVariableSRW(&m->condition, &m->lock, INFINITE, 0); }
static inline void monitor_signal(Monitor *m) { WakeConditionVariable(&m->condition); }

static inline double seconds(void) {
  LARGE_INTEGER ticks, frequency;
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&frequency);
  return (double)ticks.QuadPart / frequency.QuadPart;
}

static inline size_t own_stack_bytes(void) {
  ULONG_PTR low, high;
  GetCurrentThreadStackLimits(&low, &high);
  return high - low;
}

#else
#include <pthread.h>
#include <sched.h>
#include <time.h>
#if defined(__linux__)
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

typedef pthread_t Thread;
typedef void *ThreadResult;
typedef struct {
  pthread_mutex_t lock;
  pthread_cond_t condition;
} Monitor;

static inline int start_thread(Thread *thread, size_t stack_bytes, ThreadResult (*body)(void *), void *argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  int failed = pthread_attr_setstacksize(&attributes, stack_bytes) || pthread_create(thread, &attributes, body, argument);
  pthread_attr_destroy(&attributes);
  return !failed;
}

static inline void join_thread(Thread thread) { pthread_join(thread, NULL); }
static inline void yield_core(void) { sched_yield(); }

static inline void monitor_create(Monitor *m) { pthread_mutex_init(&m->lock, NULL), pthread_cond_init(&m->condition, NULL); }
static inline void monitor_destroy(Monitor *m) { pthread_cond_destroy(&m->condition), pthread_mutex_destroy(&m->lock); }
static inline void monitor_enter(Monitor *m) { pthread_mutex_lock(&m->lock); }
static inline void monitor_leave(Monitor *m) { pthread_mutex_unlock(&m->lock); }
static inline void monitor_wait(Monitor *m) { pthread_cond_wait(&m->condition, &m->lock); }
static inline void monitor_signal(Monitor *m) { pthread_cond_signal(&m->condition); }

static inline double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

// SIZE_MAX if it has no known limit.
static inline size_t own_stack_bytes(void) {
#if defined(__APPLE__)
  return pthread_get_stacksize_np(pthread_self());
#else
  // The first thread's stack grows up to a limit, and musl would give only its size so far.
  struct rlimit limit;
  if (syscall(SYS_gettid) == getpid()) return getrlimit(RLIMIT_STACK, &limit) ? SIZE_MAX : limit.rlim_cur;
  pthread_attr_t attributes;
  size_t bytes = SIZE_MAX;
  if (pthread_getattr_np(pthread_self(), &attributes)) return bytes;
  pthread_attr_getstacksize(&attributes, &bytes);
  pthread_attr_destroy(&attributes);
  return bytes;
#endif
}
#endif
