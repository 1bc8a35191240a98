/* The everyday parts of C23. */
//@ flags: -std=c23
#include <stddef.h>
#include <stdio.h>

enum small : unsigned char { TOP = 255 };
constexpr int length = 0b11;
static_assert(sizeof(enum small) == 1);
thread_local bool ready = true;

[[nodiscard]] static int first(int n, int) { return n; }
#define CALL(f, ...) f(1 __VA_OPT__(,) __VA_ARGS__)

int main() {
    int zeros[length] = {};
    auto million = 1'000'000L;
    const int fixed = 4;
    typeof_unqual(fixed) loose = fixed;
    [[maybe_unused]] alignas(16) char *nothing = nullptr;
    switch (loose++) {
    case 4:
        int late = CALL(first, 2);
        loose += late;
        [[fallthrough]];
    default:
    }
    printf("%zu %d %zu %d %d %d\n", sizeof zeros, zeros[2], sizeof million, loose, ready, nothing == nullptr);
#ifdef ABSENT
#elifndef ABSENT
    printf("%d %zu\n", TOP, sizeof(true));
#endif
}
