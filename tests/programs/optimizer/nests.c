/* Reordered nests give the same bits as the loops that were written, whether or not the arrays overlap. */
//@ look: -O3 --explain=interchange,jam,tile -S -o /dev/null
//@ has: loop on line 12 is moved inside the `for` loop on line 13
//@ has: loop on line 13 does 4 iterations in each run of its inner loop
//@ has: loop on line 19 is cut into strips of 16 iterations
//@ has: the dependence has the direction (<, >)
#define APART __attribute__((noinline))

/* `main` does the same work on a volatile array, which nothing may reorder. */
APART void product(int l, int m, int n, float *c, float *a, float *b) {
    for (int i = 0; i < l; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < m; k++)
                c[i * n + j] += a[i * m + k] * b[k * n + j];
}

APART void transpose(int m, int n, float *to, float *from) {
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            to[i * n + j] = from[j * m + i];
}

APART void skewed(int n, float *a) {
    for (int j = 0; j < n - 1; j++)
        for (int i = 1; i < n; i++)
            a[i * n + j] = a[(i - 1) * n + j + 1] + 1;
}

int puts(const char *);

enum { SIZE = 5000 };
float got[SIZE];
volatile float want[SIZE];

int differs(void) {
    for (int i = 0; i < SIZE; i++)
        if (got[i] != want[i]) return 1;
    return 0;
}

int main(void) {
    for (int i = 0; i < SIZE; i++) want[i] = got[i] = (i * 37 % 101 - 50) / 701.0f;
    for (int m = 3; m < 10; m++) {
        int n = 60 + m, a = m < 9 ? 1000 : 5, b = 2000;
        product(2, m, n, got, got + a, got + b);
        for (int i = 0; i < 2 * n * m; i++)
            want[i / m] += want[a + i / m / n * m + i % m] * want[b + i % m * n + i / m % n];
    }
    transpose(17, 140, got + 2500, got);
    for (int i = 0; i < 17 * 140; i++) want[2500 + i] = want[i % 140 * 17 + i / 140];
    skewed(20, got);
    for (int j = 0; j < 19; j++)
        for (int i = 1; i < 20; i++) want[i * 20 + j] = want[i * 20 + j - 19] + 1;
    puts(differs() ? "different" : "the same");
}
