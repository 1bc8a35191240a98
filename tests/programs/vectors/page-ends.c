/* No vector loop may touch the page after an array, nor store where the program would not. */
//@ look: -O3 --emit=ssa --after=vectorize --func=find
//@ has: load ahead
//@ look: -O3 --emit=ssa --after=vectorize --func=length
//@ has: load ahead
//@ look: -O3 --emit=ssa --after=vectorize --func=common
//@ has: load ahead
//@ look: -O2 --emit=ssa --after=vectorize --func=find
//@ lacks: load ahead
//@ look: -O2 -mavx2 --emit=ssa --after=vectorize --func=copy_positive
//@ has: store_masked
//@ has: load_masked
//@ look: -O2 --emit=ssa --after=vectorize --func=words
//@ has: load i8x
//@ lacks: load_masked
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define KERNEL __attribute__((noinline))
enum { PAGE = 4096, SIZE = 3 * PAGE };

KERNEL int find(const int *a, int n, int key) {
    for (int i = 0; i < n; i++) if (a[i] == key) return i;
    return -1;
}
KERNEL long length(const char *text) {
    const char *end = text;
    while (*end > ' ') end++;
    return end - text;
}
KERNEL int common(const char *a, const char *b, int n) {
    int i = 0;
    while (i < n && a[i] == b[i]) i++;
    return i;
}
KERNEL int sum_evens(const int *a, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += a[2 * i];
    return sum;
}
KERNEL int words(const char *text, int n) {
    int count = 0;
    for (int i = 0; i < n; i++) count += text[i] == ' ' && text[i + 1] != ' ';
    return count;
}
KERNEL void copy_positive(int *out, const int *wanted, const int *a, int n) {
    for (int i = 0; i < n; i++) if (wanted[i] > 0) out[i] = a[i];
}

/* The end of some pages, after which nothing can be read. */
static char *fence(void) {
    char *start = mmap(0, SIZE + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(start + SIZE, PAGE, PROT_NONE);
    memset(start, 'x', SIZE);
    return start + SIZE;
}

int main(void) {
    char *end = fence(), *other = fence();
    int *last = (int *)end - 1, wrong = 0, wanted[512];
    for (int n = 1; n < 2500; n += n < 300 ? 1 : 97) {
        *last = 7;
        wrong += find(last + 1 - n, 1 << 30, 7) != n - 1;
        wrong += find(last + 1 - n, n, 8) != -1;
        memcpy(last, "xxx", 4);
        wrong += length(end - 4 * n) != 4 * n - 1;
        wrong += common(end - 3 * n, other - 3 * n - n % 61, 1 << 30) != 3 * n - 1;
    }
    memset(end - SIZE, 0, SIZE);
    for (int n = 1; n < 300; n++) {
        wrong += sum_evens(last - 2 * (n - 1), n) != 0;
        wrong += words(end - n, n) != 0;
        for (int i = 0; i < 512; i++) wanted[i] = i < n;
        copy_positive(last + 1 - n, wanted, last + 1 - n, 512);
    }
    printf("%d wrong\n", wrong);
}
