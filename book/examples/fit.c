typedef unsigned eight __attribute__((vector_size(32)));

void below(eight *out, eight *a, eight *b) {
    *out = *a < *b;
}
