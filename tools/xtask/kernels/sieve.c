/* The sieve of Eratosthenes: byte stores with a stride that is not a constant. */
#include "kernel.h"

KERNEL int count_primes(char *composite, int limit) {
    for (int i = 0; i < limit; i++) composite[i] = 0;
    for (int i = 2; i * i < limit; i++)
        if (!composite[i])
            for (int j = i * i; j < limit; j += i) composite[j] = 1;
    int count = 0;
    for (int i = 2; i < limit; i++) count += !composite[i];
    return count;
}

int main(void) {
    static char composite[201000];
    long result = 0;
    for (int round = 0; round < 800; round++) result += count_primes(composite, 200000 + round);
    printf("%ld\n", result);
}
