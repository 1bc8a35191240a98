int counter;

void spin(void) {
    while (1)
        counter++;
}
