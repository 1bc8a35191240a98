int printf(const char *, ...);

/* Takes the last digit off a number, in any base. */
int pop_digit(int *number, int base) {
    int n = *number;
    *number = n / base;
    return n % base;
}

int main(void) {
    for (int n = 1984; n != 0;)
        printf("%d ", pop_digit(&n, 7));
    printf("\n");
}
