/* Floats may be regrouped only where an option or an attribute says so. */
//@ look: -O1 --emit=ssa -o -
//@ count: 1 regroup
//@ look: -O1 -ffast-math --emit=ssa -o -
//@ count: 3 regroup
//@ look: -Ofast --emit=ssa -o -
//@ count: 3 regroup
//@ look: -Ofast -O1 --emit=ssa -o -
//@ count: 1 regroup
//@ look: -fno-associative-math -Ofast --emit=ssa -o -
//@ count: 1 regroup
//@ look: -O1 -fassociative-math -frounding-math --emit=ssa -o -
//@ count: 0 regroup
double plain(double a, double b) { return (a - b) * a / b; }
__attribute__((optimize("fast-math"))) double fast(double a, double b) { return a + b; }
__attribute__((optimize("no-associative-math"))) double exact(double a, double b) { return a + b; }
int main(void) { return 0; }
