void follow(int *to, int *from) {
    for (int i = 0; i < 4; i++)
        to[i] = from[i] + 1;
}

void patch(int *restrict to, int *from, int which) {
    from[which] = 0;
    for (int i = 0; i < 4; i++)
        to[i] = from[i] + 1;
}
