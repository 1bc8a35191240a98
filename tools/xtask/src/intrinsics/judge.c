/* Runs each of our intrinsics beside cc's, and prints the first operands on which they differ. It
   follows the text of judge.h. */
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 500 };

extern const struct intrinsic ours[], theirs[];

static unsigned long any(void) {
    static unsigned long state = 88172645463325252;
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state;
}

static unsigned long below(unsigned long limit) { return (any() >> 8) % limit; }

/* An integer of so many bits, in one of several styles. */
static unsigned long integer(int style, int bits) {
    unsigned long top = 1ul << (bits - 1);
    unsigned long edges[] = { 0, 1, -1, top, top - 1, top + 1, 127, 128, 255, 256, -129, 32767, 32768, 65535 };
    switch (style) {
    case 0: return edges[below(sizeof edges / sizeof *edges)];
    case 1: return below(70);
    case 2: return below(8) ? 0 : 1ul << below(bits);
    case 3: return below(8) ? -1 : any();
    case 4: return below(4);
    default: return any();
    }
}

static double number(int style, int may_be_nan) {
    double edges[] = { 0., -0., 1, -1, .5, -.5, 1.5, 2.5, 1e-40, 1e-310, 0x1p31, -0x1p31, 0x1p31 - .5,
                       0x1p63, -0x1p63, 1e30, 1e300, INFINITY, -INFINITY, NAN, -NAN };
    switch (style) {
    case 0: case 1: return edges[below(sizeof edges / sizeof *edges - (may_be_nan ? 0 : 2))];
    case 2: return below(5) - 2.;
    case 3: return (long)any() / 0x1p30;
    default: return (long)any() / 0x1p56;
    }
}

/* The kinds are: floats and doubles, without NaNs if in capitals; indices of 4 or 8 bytes; an integer
   that is not zero; and any integers. */
static void fill(unsigned char *slot, char kind) {
    int style = below(7), size = 1 << below(4);
    size = strchr("fF4", kind) ? 4 : strchr("dD8n", kind) ? 8 : size;
    for (int at = 0; at < 32; at += size) {
        union { float single; double real; unsigned long bits; } lane;
        switch (kind) {
        case 'f': case 'F': lane.single = number(style, kind == 'f'); break;
        case 'd': case 'D': lane.real = number(style, kind == 'd'); break;
        case '4': case '8': lane.bits = below(80) - 40; break;
        case 'n': lane.bits = any() << below(64) | 1ul << below(32); break;
        default: lane.bits = integer(style, 8 * size);
        }
        memcpy(slot + at, &lane, size);
    }
}

static int is_nan(const unsigned char *lane, int size) {
    return size == 4 ? isnan(*(const float *)lane) : isnan(*(const double *)lane);
}

/* The offset of the first result that differs, or -1. */
static long difference(const struct trial *a, const struct trial *b, int any_nan) {
    int size = any_nan ? any_nan : 1;
    for (unsigned long at = 0; at < a->length || at < b->length; at += size) {
        const unsigned char *left = a->results + at, *right = b->results + at;
        if (at >= a->length || at >= b->length)
            return at;
        if (memcmp(left, right, size) && !(any_nan && is_nan(left, size) && is_nan(right, size)))
            return at;
    }
    return memcmp(a->memory, b->memory, sizeof a->memory) ? 0 : -1;
}

static void show(const char *label, const unsigned char *bytes) {
    printf("  %-8s", label);
    for (int at = 0; at < 32; at++)
        printf("%s%02x", at % 4 ? "" : " ", bytes[at]);
    printf("\n");
}

static void compare(const struct intrinsic *our, const struct intrinsic *their) {
    static struct trial a, b;
    for (unsigned long at = 0; at < sizeof a.memory; at++)
        a.memory[at] = b.memory[at] = any();
    for (int round = 0; round < ROUNDS; round++) {
        for (int slot = 0; our->kinds[slot]; slot++)
            fill(a.operands[slot], our->kinds[slot]);
        if (strlen(our->kinds) > 1 && our->kinds[0] == our->kinds[1] && below(8) == 0)
            memcpy(a.operands[1], a.operands[0], 8 << below(3));
        memcpy(b.operands, a.operands, sizeof a.operands);
        a.length = b.length = 0;
        our->try(&a);
        their->try(&b);
        long at = difference(&a, &b, our->any_nan);
        if (at >= 0) {
            printf("%s\n  differs at byte %ld of %lu, or else in memory\n", our->name, at, b.length);
            for (int slot = 0; our->kinds[slot] && slot < 4; slot++)
                show("operand", b.operands[slot]);
            show("ours", a.results + at / 32 * 32);
            show("theirs", b.results + at / 32 * 32);
            return;
        }
    }
}

int main(void) {
    for (const struct intrinsic *our = ours; our->name; our++)
        for (const struct intrinsic *their = theirs; their->name; their++)
            if (strcmp(our->name, their->name) == 0)
                compare(our, their);
}
