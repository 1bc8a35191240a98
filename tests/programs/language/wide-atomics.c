//@ flags: -latomic
// Atomic objects of every size and type, those that no one instruction can access included.
#include <stdatomic.h>
#include <stdio.h>

struct three { char bytes[3]; };
struct large { long a, b, c; };
struct halves { short low, high; };

_Atomic long double precise = 1.5L;
_Atomic struct three odd;
_Atomic struct large large;
_Atomic struct halves halves;
_Atomic float ratio = 2;
_Atomic __int128 counter;

int main(void) {
    precise *= 4;
    long double before = precise++;
    printf("%Lg %Lg\n", before, (long double)precise);

    odd = (struct three){ "ab" };
    struct three copy = odd;
    puts(copy.bytes);

    atomic_store(&large, ((struct large){ 1, 2, 3 }));
    struct large expected = { 0 }, desired = { 4, 5, 6 };
    int first = atomic_compare_exchange_strong(&large, &expected, desired);
    int second = atomic_compare_exchange_strong(&large, &expected, desired);
    printf("%d %d %ld %ld\n", first, second, expected.c, atomic_load(&large).c);

    struct halves guess = { 1, 1 }, wanted = { 2, 3 };
    while (!atomic_compare_exchange_weak(&halves, &guess, wanted)) {}
    printf("%d ", atomic_exchange(&halves, guess).high);
    printf("%d\n", atomic_load(&halves).high);

    float old = atomic_exchange(&ratio, 0.25f);
    ratio /= 2;
    printf("%g %g\n", old, (float)ratio);

    counter = -1;
    printf("%d ", (int)atomic_fetch_add(&counter, 3));
    printf("%d\n", (int)(counter <<= 2));
}
