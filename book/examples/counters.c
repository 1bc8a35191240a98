int counter, flag;

void forever(void) {
    while (1)
        counter++;
}

void while_flag(void) {
    while (flag)
        counter++;
}

void until_zero(void) {
    while (counter)
        counter++;
}
