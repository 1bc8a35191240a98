int left(void), right(void);

void march(int leftward) {
    while (leftward ? left() : right())
        ;
}
