void emit(int);

void offsets(int a, int b, int n) {
    for (int i = 0; i < n; i++)
        emit(a * i * b);
}
