#define SIZES(each) \
    each(c1, char, 1) each(c2, char, 2) each(s4, short, 4) each(f4, float, 4) each(c8, char, 8) \
    each(f8, float, 8) each(l8, long, 8) each(d8, double, 8) each(s32, short, 32) each(d32, double, 32) \
    each(i64, int, 64) each(c256, char, 256)
#define DECLARE(name, lane, size) \
    typedef lane name __attribute__((vector_size(size))); \
    struct name { name inside; }; \
    name peer_##name(name (*back)(int, name, double, struct name), name a, int n, struct name b, ...);
SIZES(DECLARE)
