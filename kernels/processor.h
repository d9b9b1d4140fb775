// runs_NAME says whether this processor and its system run the instruction set NAME of scripts/build-addon.ts.
#pragma once

#if defined(__x86_64__)
#include <cpuid.h>

typedef struct {
  unsigned eax, ebx, ecx, edx;
} Registers;

// All zeros for a leaf that the processor lacks.
static inline Registers cpuid(unsigned leaf, unsigned subleaf) {
  Registers r = {0};
  __get_cpuid_count(leaf, subleaf, &r.eax, &r.ebx, &r.ecx, &r.edx);
  return r;
}

static inline int has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

// The kinds of register that the system saves when it switches threads.
enum { SAVES_AVX = 0x06, SAVES_AVX512 = 0xe6 };
static inline unsigned saved_registers(void) {
  unsigned low = 0, high;
  if (cpuid(1, 0).ecx & bit_OSXSAVE) __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
}

static inline int runs_baseline(void) { return 1; }

// x86-64-v3.
static inline int runs_avx2(void) {
  return has_all(saved_registers(), SAVES_AVX) && has_all(cpuid(1, 0).ecx, bit_AVX | bit_FMA | bit_F16C | bit_MOVBE) &&
         has_all(cpuid(7, 0).ebx, bit_AVX2 | bit_BMI | bit_BMI2) && has_all(cpuid(0x80000001, 0).ecx, bit_LZCNT);
}

// x86-64-v4.
static inline int runs_avx512(void) {
  return runs_avx2() && has_all(saved_registers(), SAVES_AVX512) &&
         has_all(cpuid(7, 0).ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL);
}

static inline int runs_vnni(void) { return runs_avx512() && has_all(cpuid(7, 0).ecx, bit_AVX512VNNI); }

// Only AMD's processors start these products as often as float32 ones, and so gain by them.
static inline int runs_bf16(void) {
  return runs_vnni() && has_all(cpuid(7, 1).eax, bit_AVX512BF16) && cpuid(0, 0).ebx == signature_AMD_ebx;
}

#else
static inline int runs_neon(void) { return 1; }

#if defined(__APPLE__)
// Apple's first processor for Macs had them already.
static inline int runs_dotprod(void) { return 1; }
#else
#include <sys/auxv.h>
static inline int runs_dotprod(void) { return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0; }
#endif
#endif
