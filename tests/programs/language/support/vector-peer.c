#include <stdarg.h>

typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
struct boxed { floats inside; };

ints peer_sum(int count, ...) {
    va_list list;
    va_start(list, count);
    ints sum = { 0 };
    while (count--)
        sum += va_arg(list, ints);
    va_end(list);
    return sum;
}

struct boxed peer_last(floats a, floats b, floats c, floats d, floats e, floats f, floats g, double x,
                       struct boxed h, floats i) {
    return (struct boxed){ a + g + h.inside * i + (float)x };
}
