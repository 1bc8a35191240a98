typedef int ints __attribute__((vector_size(16)));
typedef int pair __attribute__((vector_size(8)));
typedef float floats __attribute__((vector_size(16)));

void misuse(ints a, pair b, floats f, int n) {
    a + b;
    f % f;
    (pair)a;
    __builtin_shuffle(a, f);
    __builtin_shufflevector(a, a, 0, 8);
    __builtin_shufflevector(a, a, 0, n);
    __builtin_convertvector(b, floats);
    __builtin_cpu_supports("avx3");
}
