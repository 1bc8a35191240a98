/* Checks that effects survive when results are unused or are observed only through pointers, callbacks or volatile objects. */
//@ each-pass-off
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
static volatile int v_count = 5, v_sink;
static int effects, farewell, *escaped;
static jmp_buf out;
static int harmless(int v) { return v * 2; }
static int noisy(int v) { effects += v; return v; }
static int peek(int v) { effects += *escaped; return v; }
static int leave(int v) { if (v == 0) longjmp(out, 1); return v; }
static int (*volatile v_fns[])(int) = {harmless, noisy, peek, leave};
static void at_end(void) { printf("%d\n", farewell); }
static void overwritten(int n) {
    int local = n;
    escaped = &local;
    local = 100;
    v_fns[2](0);
    local = 2000;
    v_fns[2](0);
    escaped = 0;
}
static void endless(int n) { for (;;) v_fns[3](n--); }
int main(void) {
    int n = v_count;
    atexit(at_end);
    for (int i = 0; i < n; i++) { int unused = v_fns[i & 1](i); (void)unused; }
    (void)(noisy(n) * 0), (void)(noisy(n) && 0), (void)(n < 0 && noisy(900));
    printf("%d\n", effects);
    overwritten(n);
    printf("%d\n", effects);
    for (int i = 0; i < n; i++) v_sink += i;
    volatile int progress = 1;
    if (!setjmp(out)) { progress = 2; endless(n); progress = 3; }
    printf("%d %d\n", v_sink, progress);
    farewell = n * 11;
    return 0;
}
