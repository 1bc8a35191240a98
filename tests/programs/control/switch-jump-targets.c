/* Checks the targets of break, continue, goto and case labels in interleaved loops and switches. */
//@ each-pass-off
#include <stdio.h>
static volatile int source = 7;
static unsigned trace;
static void mark(int step) { trace = trace * 31 + step; }
static void tangle(int start, int n) {
    switch (start) {
        int local;
    default: mark(1);
    case 0:
        for (; n > 0; n--) {
            mark(2);
    case 1: if (n == 3) continue;
            if (n == 5) break;
            if (0) { case 2: local = 40; mark(local); }
            switch (n & 3) { case 0: continue; case 2: break; default: mark(3); }
            mark(4);
        }
        mark(5);
        break;
    case 3: goto inside;
    }
    do {
        if (n & 1) continue;
        if (n < -2) goto done;
        while (0) { inside: mark(6); }
        mark(7);
    } while (--n > -9);
done:
    mark(n);
}
int main(void) {
    int top = source;
    for (int start = 0; start < 5; start++) {
        for (int n = 1; n <= top; n += 3) { trace = 0; tangle(start, n); printf("%u ", trace); }
        printf("\n");
    }
    return 0;
}
