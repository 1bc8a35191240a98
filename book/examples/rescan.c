#define a b + 1
#define b a * 2
a;

#define twice(x) (x + x)
#define double_it twice
double_it(3);

#define id(x) x
#define n n + 1
id(id(n));
