int counter;

void set_and_spin(void) {
    counter = 7;
    for (;;)
        ;
}
