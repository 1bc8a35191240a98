/* `#pragma once`, `_Pragma`, and the operators that ask what the compiler has. */
#include <stdio.h>
#include "support/once.h"
#include "support/../support/once.h"

#define PRAGMA(text) _Pragma(#text)
PRAGMA(pack(push, 1)) struct packed { char c; int i; }; PRAGMA(pack(pop))
struct padded { char c; int i; };

#define LEVEL 1
#pragma push_macro("LEVEL")
#undef LEVEL
#pragma pop_macro("LEVEL")

int main(void) {
    printf("%d %zu %zu %d\n", included, sizeof(struct packed), sizeof(struct padded), LEVEL);
#if __has_include(<stdio.h>) && __has_include("support/once.h") && !__has_include("absent.h")
    puts("include");
#endif
#if __has_attribute(cleanup) && __has_attribute(__packed__) && !__has_attribute(absent)
    puts("attribute");
#endif
#if __has_builtin(__builtin_expect) && !__has_builtin(__builtin_absent)
    puts("builtin");
#endif
}
