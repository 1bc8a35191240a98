// Each kind of constraint, modifier and clobber that an `asm` can have.
#include <stdio.h>

static int table[4] = {10, 20, 30, 40};

// Both inputs have the same value, and the template changes one while it still needs the other.
__attribute__((noinline)) static long early_tied(long x) {
    long sum = x;
    __asm__("addq %1, %0; addq %1, %0" : "+&r"(sum) : "r"(x));
    return sum;
}

__attribute__((noinline)) static long early_fixed(long x) {
    long sum = x;
    __asm__("addq %1, %0; addq %1, %0" : "+&a"(sum) : "r"(x));
    return sum;
}

__attribute__((noinline)) static long clobbering(long a, long b) {
    long difference;
    __asm__("xorl %%edi, %%edi; xorl %%esi, %%esi; xorl %%ebx, %%ebx; xorl %%r12d, %%r12d\n\t"
            "movq %1, %0; subq %2, %0"
            : "=&r"(difference) : "r"(a), "r"(b) : "rdi", "4" /* rsi */, "rbx", "r12", "cc");
    return difference + a;
}

static int count_down(int n) {
    int steps = 0;
    __asm__(".Lagain%=: incl %0; decl %1; jnz .Lagain%=" : "+r"(steps), "+r"(n));
    return steps;
}

int main(int argc, char **argv) {
    printf("%ld %ld %ld\n", early_tied(5), early_fixed(7), clobbering(9, 4));
    printf("%d %d\n", count_down(3), count_down(argc + 4));

    unsigned long low, high;
    __asm__("mulq %3" : "=a"(low), "=d"(high) : "0"(1ul << 63), "rm"(6ul));
    printf("%lu %lu\n", low, high);

    int local = 1;
    __asm__("addl %2, %0; addl %2, %1" : "+m"(local), "+m"(table[argc]) : "i"(5));
    printf("%d %d\n", local, table[1]);

    unsigned word = 0x1234;
    __asm__("xchgb %b0, %h0" : "+Q"(word));
    __asm__("{addl $1, %k0|add %k0, 1}" : "+r"(word));
    __asm__("leal %c1(%q0), %0" : "+r"(word) : "n"(16));
    printf("%x\n", word);

    _Bool carried;
    unsigned total = -1u;
    __asm__("add%z0 %2, %0" : "+r"(total), "=@ccc"(carried) : "g"(argc + 1));
    printf("%u %d\n", total, carried);

    double root = 6.25;
    long bits;
    __asm__("sqrtsd %0, %0" : "+x"(root));
    __asm__("" : "=r"(bits) : "0"(root));
    printf("%g %lx\n", root, bits);

    int fetched;
    __asm__("movl %a1, %0" : "=r"(fetched) : "r"(&table[2]), "m"(table[2]));
    printf("%d\n", fetched);
}
