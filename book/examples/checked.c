int scores[10];

void reset(void) {
    for (int i = 0; i < 10; i++)
        scores[i] = 0;
}
