int total;

void add_up(float *p, float *end) {
    do
        total += (int)*p++;
    while (p != end);
}

void count_negative(float *p, float *end) {
    do
        if (*p++ < 0)
            total++;
    while (p != end);
}
