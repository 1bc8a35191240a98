/* Checks the aliasing that must be honoured: character access, union members, signedness variants and byte copies. */
//@ each-pass-off
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static volatile int v_zero = 0;
union pun { float f; unsigned u; unsigned short h[2]; };
struct buffer { unsigned length; unsigned char *data; };
static unsigned via_char(unsigned *w, unsigned char *c) { *w = 0x11223344; c[1] = 0xaa; return *w; }
static int from_char(double *d, const unsigned char *c) { *d = 1.0; int top = c[7]; *d = -2.0; return top * 256 + c[7]; }
static int via_sign(int *s, unsigned *u) { *s = 1; *u = 2; return *s; }
static unsigned via_union(union pun *a, union pun *b, int k) { a->u = 0; b->f = 1.5f; b->h[k] = 7; return a->u; }
static float via_copy(float *f, void *p, unsigned bits) { *f = 1; memcpy(p, &bits, sizeof bits); return *f; }
static int clear(struct buffer *b) { int n = 0; for (unsigned i = 0; i < b->length; i++, n++) b->data[i] = 0; return n; }
static long retype(float *f, int *i) { *f = 2.0f; long was = (long)*f; *i = 9; return was; }
int main(void) {
    int k = v_zero, ints[2];
    unsigned words[2];
    double reals[2];
    float floats[2];
    union pun puns[2];
    printf("%x\n", via_char(words, (unsigned char *)(words + k)));
    printf("%x\n", (unsigned)from_char(reals, (unsigned char *)(reals + k)));
    printf("%d\n", via_sign(ints, (unsigned *)(ints + k)));
    printf("%x\n", via_union(puns, puns + k, k));
    printf("%g\n", via_copy(floats, floats + k, 0x40400000));
    struct buffer b = {4, 0};
    b.data = (unsigned char *)&b.length + k;
    printf("%d\n", clear(&b));
    void *heap = malloc(8);
    if (!heap) return 1;
    long was = retype(heap, (int *)heap + k);
    printf("%ld %d\n", was, *(int *)heap);
    free(heap);
    return 0;
}
