/* Memory with a chosen alignment. */
#ifndef _GLASSCC_MM_MALLOC_H
#define _GLASSCC_MM_MALLOC_H

#include <stdlib.h>

extern int __simd_allocate(void **, size_t, size_t) __asm__("posix_memalign");

static __inline__ void *_mm_malloc(size_t __size, size_t __align) {
    void *__p;
    return __simd_allocate(&__p, __align < 8 ? 8 : __align, __size) ? NULL : __p;
}

static __inline__ void _mm_free(void *__p) { free(__p); }

#endif
