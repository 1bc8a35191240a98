/* C17 7.25: mathematics that picks its function by the types of the arguments. */
#ifndef _GLASSCC_TGMATH_H
#define _GLASSCC_TGMATH_H

#include <complex.h>
#include <math.h>

/* A zero of the floating type that x counts as. Adding these finds the type of several. */
#define __tg_type(x) _Generic((x), \
    float: 0.0f, long double: 0.0L, default: 0.0, float _Complex: (float _Complex)0, \
    double _Complex: (double _Complex)0, long double _Complex: (long double _Complex)0)
#define __tg_types(x, y) (__tg_type(x) + __tg_type(y))

#define __tg_real(type, name) _Generic((type), float: name##f, long double: name##l, default: name)
#define __tg_either(type, real, complex) _Generic((type), \
    float: real##f, long double: real##l, default: real, \
    float _Complex: complex##f, double _Complex: complex, long double _Complex: complex##l)

#define acos(x) __tg_either(x, acos, cacos)(x)
#define asin(x) __tg_either(x, asin, casin)(x)
#define atan(x) __tg_either(x, atan, catan)(x)
#define acosh(x) __tg_either(x, acosh, cacosh)(x)
#define asinh(x) __tg_either(x, asinh, casinh)(x)
#define atanh(x) __tg_either(x, atanh, catanh)(x)
#define cos(x) __tg_either(x, cos, ccos)(x)
#define sin(x) __tg_either(x, sin, csin)(x)
#define tan(x) __tg_either(x, tan, ctan)(x)
#define cosh(x) __tg_either(x, cosh, ccosh)(x)
#define sinh(x) __tg_either(x, sinh, csinh)(x)
#define tanh(x) __tg_either(x, tanh, ctanh)(x)
#define exp(x) __tg_either(x, exp, cexp)(x)
#define log(x) __tg_either(x, log, clog)(x)
#define sqrt(x) __tg_either(x, sqrt, csqrt)(x)
#define fabs(x) __tg_either(x, fabs, cabs)(x)
#define pow(x, y) __tg_either(__tg_types(x, y), pow, cpow)(x, y)

#define carg(z) __tg_either(z, carg, carg)(z)
#define cimag(z) __tg_either(z, cimag, cimag)(z)
#define conj(z) __tg_either(z, conj, conj)(z)
#define cproj(z) __tg_either(z, cproj, cproj)(z)
#define creal(z) __tg_either(z, creal, creal)(z)

#define cbrt(x) __tg_real(x, cbrt)(x)
#define ceil(x) __tg_real(x, ceil)(x)
#define erf(x) __tg_real(x, erf)(x)
#define erfc(x) __tg_real(x, erfc)(x)
#define exp2(x) __tg_real(x, exp2)(x)
#define expm1(x) __tg_real(x, expm1)(x)
#define floor(x) __tg_real(x, floor)(x)
#define ilogb(x) __tg_real(x, ilogb)(x)
#define lgamma(x) __tg_real(x, lgamma)(x)
#define llrint(x) __tg_real(x, llrint)(x)
#define llround(x) __tg_real(x, llround)(x)
#define log10(x) __tg_real(x, log10)(x)
#define log1p(x) __tg_real(x, log1p)(x)
#define log2(x) __tg_real(x, log2)(x)
#define logb(x) __tg_real(x, logb)(x)
#define lrint(x) __tg_real(x, lrint)(x)
#define lround(x) __tg_real(x, lround)(x)
#define nearbyint(x) __tg_real(x, nearbyint)(x)
#define rint(x) __tg_real(x, rint)(x)
#define round(x) __tg_real(x, round)(x)
#define tgamma(x) __tg_real(x, tgamma)(x)
#define trunc(x) __tg_real(x, trunc)(x)
#define frexp(x, y) __tg_real(x, frexp)(x, y)
#define ldexp(x, y) __tg_real(x, ldexp)(x, y)
#define nexttoward(x, y) __tg_real(x, nexttoward)(x, y)
#define scalbn(x, y) __tg_real(x, scalbn)(x, y)
#define scalbln(x, y) __tg_real(x, scalbln)(x, y)
#define atan2(x, y) __tg_real(__tg_types(x, y), atan2)(x, y)
#define copysign(x, y) __tg_real(__tg_types(x, y), copysign)(x, y)
#define fdim(x, y) __tg_real(__tg_types(x, y), fdim)(x, y)
#define fmax(x, y) __tg_real(__tg_types(x, y), fmax)(x, y)
#define fmin(x, y) __tg_real(__tg_types(x, y), fmin)(x, y)
#define fmod(x, y) __tg_real(__tg_types(x, y), fmod)(x, y)
#define hypot(x, y) __tg_real(__tg_types(x, y), hypot)(x, y)
#define nextafter(x, y) __tg_real(__tg_types(x, y), nextafter)(x, y)
#define remainder(x, y) __tg_real(__tg_types(x, y), remainder)(x, y)
#define remquo(x, y, quotient) __tg_real(__tg_types(x, y), remquo)(x, y, quotient)
#define fma(x, y, z) __tg_real(__tg_types(x, y) + __tg_type(z), fma)(x, y, z)

#endif
