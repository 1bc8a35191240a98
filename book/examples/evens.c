typedef short eight __attribute__((vector_size(16)));

eight evens(eight a, eight b) {
    return __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14);
}
