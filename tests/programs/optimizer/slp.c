/* Like statements become one, unless one of them may feed another. */
//@ look: -O2 --explain=slp -S -o /dev/null
//@ has: starting with that to `p->x`, are done together, in one vector of 4 lanes
//@ has: starting with that to `to[0]`, are not done together
//@ look: -O2 -fno-tree-vectorize --emit=ssa -o -
//@ count: 0 f32x4
#define APART __attribute__((noinline))
struct point { float x, y, z, w; };
struct complex { double re, im; };

APART void step(struct point *p, struct point *speed, float time) {
    p->x += time * speed->x;
    p->y += time * speed->y;
    p->z += time * speed->z;
    p->w += time * speed->w;
}

APART void multiply(struct complex *restrict out, struct complex *a, struct complex *b) {
    out->re = a->re * b->re - a->im * b->im;
    out->im = a->re * b->im + a->im * b->re;
}

APART void follow(int *to, int *from) {
    to[0] = from[0] + 1;
    to[1] = from[1] + 1;
    to[2] = from[2] + 1;
    to[3] = from[3] + 1;
}

int main(void) {
    struct point p = {1, 2, 3, 4};
    step(&p, &p, 2);
    struct complex product, a = {1, 2}, b = {3, 5};
    multiply(&product, &a, &b);
    int counts[5] = {0};
    follow(counts + 1, counts);
    return p.x != 3 || p.w != 12 || product.re != -7 || product.im != 11 || counts[4] != 4;
}
