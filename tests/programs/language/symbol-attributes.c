/* The attributes that speak to the linker and the loader. */
//@ flags: support/strong.c
#include <stdio.h>

__attribute__((constructor)) static void third(void) { puts("constructor"); }
__attribute__((constructor(200))) static void second(void) { puts("constructor 200"); }
__attribute__((constructor(101))) static void first(void) { puts("constructor 101"); }
__attribute__((destructor)) static void last(void) { puts("destructor"); }

__attribute__((weak)) int replaced(void) { return 1; }
__attribute__((weak)) const int setting = 1;
__attribute__((weak)) int kept(void) { return 3; }
extern int absent(void) __attribute__((weak));
extern int absent_variable __attribute__((weak));

static int original(int n) { return n + 1; }
int renamed(int) __attribute__((alias("original")));
int storage = 1;
extern int same_storage __attribute__((alias("storage")));

__attribute__((visibility("hidden"))) extern int hidden;

__attribute__((section("entries"), used)) static int entry = 20, other_entry = 22;
extern int __start_entries[], __stop_entries[];
__attribute__((section(".text.apart"))) int apart(void) { return 9; }

int main(void) {
    printf("%d %d %d %d %d\n", replaced(), setting, kept(), absent ? absent() : -1, &absent_variable == NULL);
    same_storage = 5;
    printf("%d %d %d %d\n", renamed(1), *(volatile int *)&storage, hidden, apart());
    int sum = 0;
    for (int *p = __start_entries; p < __stop_entries; p++) sum += *p;
    printf("%d\n", sum);
}
