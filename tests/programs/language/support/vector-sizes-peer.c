#pragma GCC diagnostic ignored "-Wpsabi"
#include "vector-sizes.h"
#include <stdarg.h>

#define DEFINE(name, lane, size) \
    name peer_##name(name (*back)(int, name, double, struct name), name a, int n, struct name b, ...) { \
        va_list list; \
        va_start(list, b); \
        name c = va_arg(list, name); \
        va_end(list); \
        return back(n, a + c, 2, b) + b.inside; \
    }
SIZES(DEFINE)
