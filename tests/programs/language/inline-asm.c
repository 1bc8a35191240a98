/* Extended `asm`: each kind of operand, tied and early-clobbered outputs, and fixed registers. */
#include <stdio.h>

__asm__(".text\n.globl seven\nseven: movl $7, %eax\nret\n");
int lucky(void) __asm__("seven");

int main(void) {
    long sum = 40, low, high, scratch;
    __asm__("addq %1, %0" : "+r"(sum) : "ri"(2L) : "cc");
    __asm__("mulq %[by]" : "=a"(low), "=d"(high) : "0"(-1L), [by] "rm"(sum));
    __asm__("movq %1, %0; addq %2, %0" : "=&r"(scratch) : "r"(low), "r"(high));
    printf("%ld %ld %ld %ld %d\n", sum, low, high, scratch, lucky());

    struct { int count; char letter; } memory = {1, 'a'};
    __asm__ volatile("incl %0; addb %b2, %1" : "+m"(memory.count), "+q"(memory.letter) : "r"(0x102));
    __asm__ volatile("addl %1, (%0)" : : "r"(&memory.count), "n"(3 * 4) : "memory");
    printf("%d %c\n", memory.count, memory.letter);

    double root;
    __asm__("sqrtsd %1, %0" : "=x"(root) : "x"(2.25));
    register long fixed __asm__("r10") = 5;
    __asm__("leaq 1(%%r10), %%rbx; imulq %%rbx, %%r10" : "+r"(fixed) : : "rbx");
    __asm__("jmp .Lover%=; ud2; .Lover%=:" :);
    __asm__("xchg %ax, %ax");
    printf("%g %ld\n", root, fixed);
}
