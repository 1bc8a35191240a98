/* Checks variably modified parameters, their sizes and pointer arithmetic on variable-length rows. */
//@ each-pass-off
#include <stdio.h>
static volatile int source = 3;
static long corner(int, int, int [*][*]);
static long corner(int rows, int cols, int m[rows][cols]) { return m[rows - 1][cols - 1] + 1000 * sizeof *m; }
static size_t frozen(int n, short (*cube)[n][n + 1]) {
    n = 50;
    return sizeof *cube + sizeof **cube + n;
}
static int diagonal(int n, int cols, int (*p)[cols], int out[static n]) {
    int (*start)[cols] = p;
    for (int i = 0; i < n; i++) out[i] = (*p++)[i];
    p -= 1;
    return p - start;
}
int main(void) {
    int n = source, m[n][n + 2], out[n];
    short cube[n][n + 1];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n + 2; j++) m[i][j] = 10 * i + j;
    printf("%ld %zu\n", corner(n, n + 2, m), frozen(n, &cube));
    int steps = diagonal(n, n + 2, m, out);
    printf("%d %d %d %d\n", steps, out[0], out[1], out[2]);
    printf("%d %td %td\n", (1 + m)[1][4], &m[2] - m, (char *)(&m + 1) - (char *)m);
    return 0;
}
