/* Definitions that win over the weak ones of symbol-attributes.c. */
int replaced(void) { return 2; }
const int setting = 2;
__attribute__((visibility("hidden"))) int hidden = 8;
