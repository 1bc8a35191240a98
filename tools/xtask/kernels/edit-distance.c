/* Dynamic programming over two strings: a chain of minimums through each row. */
#include "kernel.h"

enum { N = 1000 };

static int min(int a, int b) { return a < b ? a : b; }

KERNEL int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int row[N + 1];
    for (int j = 0; j <= b_length; j++) row[j] = j;
    for (int i = 1; i <= a_length; i++) {
        int diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            int replace = diagonal + (a[i - 1] != b[j - 1]);
            diagonal = row[j];
            row[j] = min(replace, min(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

int main(void) {
    char a[N], b[N];
    long result = 0;
    for (int round = 0; round < 200; round++) {
        for (int i = 0; i < N; i++) a[i] = 'a' + next_random() % 4, b[i] = 'a' + next_random() % 4;
        result += edit_distance(a, N - round % 7, b, N - round % 5);
    }
    printf("%ld\n", result);
}
