int answer;
volatile int ready;
_Atomic int published;

void with_volatile(void) {
    answer = 42;
    ready = 1;
    answer = 43;
}

void with_atomic(void) {
    answer = 42;
    published = 1;
    answer = 43;
}
