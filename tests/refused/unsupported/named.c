typedef int lanes __attribute__((vector_size(32)));
int __attribute__((ms_abi)) foreign(void);
