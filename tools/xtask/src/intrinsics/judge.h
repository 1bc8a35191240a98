/* One run of one intrinsic: what it may read, and what it leaves. */
struct trial {
    _Alignas(64) unsigned char operands[32][32];
    unsigned char memory[1024];
    unsigned long length;
    _Alignas(64) unsigned char results[256 * 32];
};

struct intrinsic {
    const char *name;
    void (*try)(struct trial *);
    /* A letter for each operand. `fill` in judge.c says what they mean. */
    const char *kinds;
    /* The size of the lanes in which one NaN is as good as another, or 0. */
    int any_nan;
};

#define IN(type, slot) (*(type *)in->operands[slot])
#define OUT(...) { \
        __auto_type result = (__VA_ARGS__); \
        __builtin_memcpy(in->results + in->length, &result, sizeof result); \
        in->length += sizeof result; \
    }

/* The answer to a question about the control register, while a change to it is in force. */
#define CONTROLLED(change, question) \
    ({ unsigned old = _mm_getcsr(); change; unsigned answer = question; _mm_setcsr(old); answer; })

#define TRANSPOSED ({ \
        struct { __m128 a, b, c, d; } rows = { IN(__m128, 0), IN(__m128, 1), IN(__m128, 2), IN(__m128, 3) }; \
        _MM_TRANSPOSE4_PS(rows.a, rows.b, rows.c, rows.d); \
        rows; \
    })

