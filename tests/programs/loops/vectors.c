// Vector loops, at every length around a vector's and with arrays that overlap in every way.
//@ each-pass-off
//@ look: -O2 -S -o -
//@ within: sum_all
//@ has: paddd
//@ within: long_sum
//@ has: paddq
//@ within: count_zeros
//@ has: pcmpeqb
//@ within: saxpy
//@ has: mulps
//@ within: halve
//@ has: mulpd
//@ within: add_bytes
//@ has: paddb
//@ within: shorts_backward
//@ has: psubw
//@ within: parity
//@ has: pshufd
//@ within: count_above
//@ has: pcmpgtd
//@ within: float_sum
//@ lacks: addps
//@ look: -O2 -fno-vectorize -S -o -
//@ lacks: paddd
//@ look: -O2 --explain=vectorize
//@ has: it does 8 iterations at once, after a check that its arrays do not overlap
//@ has: `sum` would round differently
//@ has: the read of `a[i - 1]` must wait for the store to `a[i + 1]`
#include <stdio.h>

#define APART __attribute__((noinline))

int numbers[160000];

APART int sum_all(void) {
    int sum = 0;
    for (int i = 0; i < 160000; i++) sum += numbers[i];
    return sum;
}

APART long long_sum(const int *a, int n) {
    long sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * -20000000;
    return sum;
}

APART int count_zeros(const unsigned char *bytes, int n) {
    int count = 0;
    for (int i = 0; i < n; i++) count += bytes[i] == 0;
    return count;
}

APART void saxpy(int n, float a, const float *x, float *y) {
    for (int i = 0; i < n; i++) y[i] = a * x[i] + y[i];
}

APART void halve(double *first, double *last) {
    while (first < last) *first++ *= 0.5;
}

APART void add_bytes(unsigned char *to, const unsigned char *from, size_t n) {
    for (size_t i = 0; i != n; i++) to[i] += from[i] + i;
}

APART void shorts_backward(short *to, const short *from, unsigned n) {
    while (n--) to[n] -= from[n];
}

APART unsigned long parity(const unsigned long *words, long n) {
    unsigned long bits = 1;
    for (long i = 0; i <= n; i++) bits ^= words[i];
    return bits;
}

APART int count_above(const int *a, int n, int bar) {
    int count = 0;
    for (int i = 0; i < n; i++)
        if (a[i] > bar) count++;
    return count;
}

APART float float_sum(const float *a, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++) sum += a[i];
    return sum;
}

APART void carry_on(int *a, int n) {
    for (int i = 1; i < n; i++) a[i + 1] = a[i - 1] + 1;
}

int main(void) {
    enum { SIZE = 100 };
    float floats[SIZE];
    double doubles[SIZE];
    unsigned char bytes[SIZE];
    short shorts[SIZE];
    unsigned long words[SIZE], hash = 0;
    for (int i = 0; i < 160000; i++) numbers[i] = i * 37 % 101;
    printf("%d\n", sum_all());
    for (int n = 0; n < 52; n++)
        for (int shift = -17; shift <= 17; shift++) {
            for (int i = 0; i < SIZE; i++) floats[i] = doubles[i] = bytes[i] = shorts[i] = words[i] = numbers[i];
            saxpy(n, -1, floats + 20, floats + 20 + shift);
            halve(doubles, doubles + n);
            add_bytes(bytes + 20, bytes + 20 + shift, n);
            shorts_backward(shorts + 20, shorts + 20 + shift, n);
            carry_on(numbers + SIZE, n);
            hash += long_sum(numbers, n) + count_zeros(bytes, n);
            hash += parity(words, n) + count_above(numbers + 60, n, 50) + (long)float_sum(floats, n);
            for (int i = 0; i < SIZE; i++) hash = hash * 31 + (long)(floats[i] + 2 * doubles[i]) + bytes[i] + shorts[i];
        }
    printf("%lx\n", hash);
}
