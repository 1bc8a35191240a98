/* Quicksort that finishes with insertion sort: unpredictable branches and recursion. */
#include "kernel.h"

static void insertion_sort(int *a, int n) {
    for (int i = 1; i < n; i++) {
        int item = a[i], j = i;
        for (; j > 0 && a[j - 1] > item; j--) a[j] = a[j - 1];
        a[j] = item;
    }
}

KERNEL void sort(int *a, int n) {
    while (n > 16) {
        int pivot = a[n / 2], i = 0, j = n - 1;
        while (i <= j) {
            while (a[i] < pivot) i++;
            while (a[j] > pivot) j--;
            if (i > j) break;
            int held = a[i];
            a[i++] = a[j];
            a[j--] = held;
        }
        sort(a, j + 1);
        a += i, n -= i;
    }
    insertion_sort(a, n);
}

int main(void) {
    enum { N = 200000 };
    static int numbers[N];
    unsigned result = 0;
    for (int round = 0; round < 20; round++) {
        for (int i = 0; i < N; i++) numbers[i] = next_random();
        sort(numbers, N);
        for (int i = 0; i < N; i += 97) result = result * 31 + numbers[i];
    }
    printf("%u\n", result);
}
