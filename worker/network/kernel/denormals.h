/* Denormal numbers would slow a dying unit's moments a hundredfold, so the kernels run with them
 * flushed to zero. The mode affects doubles too: set it only around a kernel. */
#pragma once

#include <stdint.h>

#if defined(__x86_64__)
#include <xmmintrin.h>

static inline void mc_denormals_restore(uint64_t mode)
{
    _mm_setcsr((unsigned)mode);
}

static inline uint64_t mc_denormals_flush(void)
{
    enum { FLUSH_RESULTS = 1 << 15, FLUSH_OPERANDS = 1 << 6 };
    uint64_t mode = _mm_getcsr();
    mc_denormals_restore(mode | FLUSH_RESULTS | FLUSH_OPERANDS);
    return mode;
}
#elif defined(__aarch64__)
static inline void mc_denormals_restore(uint64_t mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

static inline uint64_t mc_denormals_flush(void)
{
    enum { FLUSH = 1 << 24 };
    uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    mc_denormals_restore(mode | FLUSH);
    return mode;
}
#else
#error "netcarlo runs on x86-64 and on 64-bit Arm"
#endif
