/* Heat spreading over a grid: every cell becomes the mean of its four neighbours. */
#include "kernel.h"

enum { N = 200 };
static double grids[2][N][N];

KERNEL void relax(int n, double (*from)[N], double (*to)[N]) {
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            to[i][j] = 0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
}

int main(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) grids[0][i][j] = grids[1][i][j] = 1 + next_random() % 100;
    for (int step = 0; step < 10000; step++)
        relax(N - step % 3, grids[step % 2], grids[1 - step % 2]);
    printf("%a\n", grids[0][N / 2][N / 3]);
}
