int plain;
volatile int device;
_Atomic int shared;
int unknown(int);
int square(int) __attribute__((const));

void roots(int x) {
    int a = plain;
    int b = device;
    int c = shared;
    int d = unknown(x);
    int e = square(x);
}
