void beep(void);

static void pause_a_while(void) {
    for (int i = 0; i < 1000000; i++)
        ;
}

void pause_and_beep(void) {
    pause_a_while();
    for (int i = 0; i < 1000000; i++)
        ;
    beep();
}
