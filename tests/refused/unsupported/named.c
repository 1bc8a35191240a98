typedef int lanes __attribute__((vector_size(8192)));
int __attribute__((ms_abi)) foreign(void);
