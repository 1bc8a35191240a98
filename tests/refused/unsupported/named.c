typedef int lanes __attribute__((vector_size(16)));
