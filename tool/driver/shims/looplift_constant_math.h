/* Read only by Clang, for a source that needs a function of libm in a constant expression, as gcc
 * allows. gcc gives the correctly rounded result. These work to 113 bits, which leaves about 50 to
 * spare, and are single expressions so that C can evaluate them too. frontend/parse/ConstantMath.h
 * lends each __libm_NAME to NAME, NAMEf and NAMEl while the source is parsed. */
#ifdef __SIZEOF_FLOAT128__
typedef __float128 __Wide;
#else
typedef long double __Wide;
#endif

/* Has no body, so that an argument for which gcc has no value gets none here. */
__Wide __wide_unknown(void);

static __Wide __wide_halfPi(void) {
  return (__Wide)1.5707963267948966 + 6.123233995736766e-17 + (-1.4973849048591698e-33);
}
static __Wide __wide_logOfTwo(void) {
  return (__Wide)0.6931471805599453 + 2.3190468138462996e-17 + 5.707708438416212e-34;
}
static __Wide __wide_sign(__Wide __x) { return __builtin_copysign(1, (double)__x); }
static __Wide __wide_square(__Wide __x) { return __x * __x; }
static __Wide __wide_power(__Wide __x, long __n) {
  return __n < 0    ? 1 / __wide_power(__x, -__n)
         : __n == 0 ? 1
                    : __wide_square(__wide_power(__x, __n / 2)) * (__n % 2 ? __x : 1);
}
/* The binary exponent of a positive number. */
static long __wide_exponent(__Wide __x) {
  return __x >= 4294967296.0 ? 32 + __wide_exponent(__x / 4294967296.0)
         : __x >= 2          ? 1 + __wide_exponent(__x / 2)
         : __x < 1           ? __wide_exponent(__x * 4294967296.0) - 32
                             : 0;
}

static __Wide __libm_fabs(__Wide __x) { return __x * __wide_sign(__x); }
static __Wide __libm_abs(__Wide __x) { return __libm_fabs(__x); }
static __Wide __libm_labs(__Wide __x) { return __libm_fabs(__x); }
static __Wide __libm_copysign(__Wide __x, __Wide __y) {
  return __libm_fabs(__x) * __wide_sign(__y);
}
static __Wide __libm_fmin(__Wide __x, __Wide __y) {
  return __x < __y ? __x : __x >= __y ? __y : __wide_unknown();
}
static __Wide __libm_fmax(__Wide __x, __Wide __y) {
  return __x > __y ? __x : __x <= __y ? __y : __wide_unknown();
}
static __Wide __libm_ldexp(__Wide __x, __Wide __n) { return __x * __wide_power(2, (long)__n); }
static __Wide __libm_trunc(__Wide __x) {
  return __libm_fabs(__x) < 9223372036854775808.0 ? __libm_copysign((long long)__x, __x) : __x;
}
static __Wide __libm_floor(__Wide __x) {
  return __libm_trunc(__x) > __x ? __libm_trunc(__x) - 1 : __libm_trunc(__x);
}
static __Wide __libm_ceil(__Wide __x) { return -__libm_floor(-__x); }
static __Wide __libm_round(__Wide __x) { return __libm_trunc(__x + __wide_sign(__x) / 2); }
static __Wide __libm_lround(__Wide __x) { return __libm_round(__x); }
static __Wide __libm_fmod(__Wide __x, __Wide __y) {
  return __libm_fabs(__x) < 1e14 * __libm_fabs(__y)
             ? __libm_copysign(__x - __libm_trunc(__x / __y) * __y, __x)
             : __wide_unknown();
}

/* Newton's method for the n-th root. */
static __Wide __wide_refine(__Wide __x, long __n, __Wide __y, int __steps) {
  return __steps == 0
             ? __y
             : __wide_refine(__x, __n, ((__n - 1) * __y + __x / __wide_power(__y, __n - 1)) / __n,
                             __steps - 1);
}
static __Wide __wide_root(__Wide __x, long __n) {
  return __x > 0    ? __wide_refine(__x, __n, __wide_power(2, __wide_exponent(__x) / __n), 12)
         : __x == 0 ? __x
                    : __wide_unknown();
}
static __Wide __libm_sqrt(__Wide __x) { return __wide_root(__x, 2); }
static __Wide __libm_cbrt(__Wide __x) {
  return __wide_sign(__x) * __wide_root(__libm_fabs(__x), 3);
}
static __Wide __libm_hypot(__Wide __x, __Wide __y) { return __libm_sqrt(__x * __x + __y * __y); }

/* x/n + x^2/(n(n+1)) + ... */
static __Wide __wide_expSeries(__Wide __x, int __n) {
  return __n > 32 ? 0 : __x / __n * (1 + __wide_expSeries(__x, __n + 1));
}
static __Wide __wide_expReduced(__Wide __x, __Wide __n) {
  return __libm_ldexp(1 + __wide_expSeries(__x - __n * __wide_logOfTwo(), 1), __n);
}
static __Wide __libm_exp(__Wide __x) {
  return __libm_fabs(__x) < 11000 ? __wide_expReduced(__x, __libm_round(__x / __wide_logOfTwo()))
                                  : __wide_unknown();
}
static __Wide __libm_expm1(__Wide __x) {
  return __libm_fabs(__x) < 0.5 ? __wide_expSeries(__x, 1) : __libm_exp(__x) - 1;
}

/* 1/n + z/(n+2) + z^2/(n+4) + ... */
static __Wide __wide_oddSeries(__Wide __z, int __n) {
  return __n > 61 ? 0 : (__Wide)1 / __n + __z * __wide_oddSeries(__z, __n + 2);
}
static __Wide __wide_smallAtanh(__Wide __x) { return __x * __wide_oddSeries(__x * __x, 1); }
static __Wide __wide_smallLog1p(__Wide __x) { return 2 * __wide_smallAtanh(__x / (2 + __x)); }
static __Wide __wide_logReduced(__Wide __x, long __n) {
  return __n * __wide_logOfTwo() + __wide_smallLog1p(__libm_ldexp(__x, -__n) - 1);
}
static __Wide __libm_log(__Wide __x) {
  return __x > 0 ? __wide_logReduced(__x, __wide_exponent(__x * 1.4142)) : __wide_unknown();
}
static __Wide __libm_log1p(__Wide __x) {
  return __libm_fabs(__x) < 0.4 ? __wide_smallLog1p(__x) : __libm_log(1 + __x);
}
static __Wide __libm_log2(__Wide __x) { return __libm_log(__x) / __wide_logOfTwo(); }
static __Wide __libm_log10(__Wide __x) { return __libm_log(__x) / __libm_log(10); }

/* A whole power is exact where it fits, so that a tie such as pow(10, 23) is seen as one. */
static __Wide __libm_pow(__Wide __x, __Wide __y) {
  return __y == __libm_trunc(__y) && __libm_fabs(__y) < 1e5 ? __wide_power(__x, (long)__y)
         : __x == 0 && __y > 0                              ? 0
                                                            : __libm_exp(__y * __libm_log(__x));
}
static __Wide __libm_exp2(__Wide __x) { return __libm_pow(2, __x); }
static __Wide __libm_exp10(__Wide __x) { return __libm_pow(10, __x); }

/* 1 - z/(n(n+1)) + z^2/(n(n+1)(n+2)(n+3)) - ... */
static __Wide __wide_waveSeries(__Wide __z, int __n) {
  return __n > 34 ? 1 : 1 - __z / (__n * (__n + 1)) * __wide_waveSeries(__z, __n + 2);
}
/* sin(x + n pi/2) for a small x. */
static __Wide __wide_wave(__Wide __x, long __n) {
  return (__n & 2 ? -1 : 1) *
         (__n & 1 ? __wide_waveSeries(__x * __x, 1) : __x * __wide_waveSeries(__x * __x, 2));
}
static __Wide __wide_lessQuarterTurns(__Wide __x, __Wide __n) {
  return __n == 0 ? __x
                  : __x - __n * 1.5707963267948966 - __n * 6.123233995736766e-17 -
                        __n * (-1.4973849048591698e-33) - __n * 5.562271104316826e-50;
}
static __Wide __wide_quarterTurns(__Wide __x) {
  return __libm_fabs(__x) < 1e15 ? __libm_round(__x / __wide_halfPi()) : __wide_unknown();
}
static __Wide __wide_shiftedSine(__Wide __x, __Wide __n, long __shift) {
  return __wide_wave(__wide_lessQuarterTurns(__x, __n), (long)__n + __shift);
}
static __Wide __libm_sin(__Wide __x) {
  return __wide_shiftedSine(__x, __wide_quarterTurns(__x), 0);
}
static __Wide __libm_cos(__Wide __x) {
  return __wide_shiftedSine(__x, __wide_quarterTurns(__x), 1);
}
static __Wide __libm_tan(__Wide __x) { return __libm_sin(__x) / __libm_cos(__x); }

static __Wide __libm_atan(__Wide __x) {
  return __libm_fabs(__x) < 0.25 ? __x * __wide_oddSeries(-__x * __x, 1)
                                 : 2 * __libm_atan(__x / (1 + __libm_hypot(1, __x)));
}
static __Wide __libm_atan2(__Wide __y, __Wide __x) {
  return __x > 0    ? __libm_atan(__y / __x)
         : __x < 0  ? __libm_atan(__y / __x) + __wide_sign(__y) * 2 * __wide_halfPi()
         : __y != 0 ? __wide_sign(__y) * __wide_halfPi()
                    : __wide_unknown();
}
static __Wide __libm_asin(__Wide __x) {
  return __libm_atan2(__x, __libm_sqrt((1 - __x) * (1 + __x)));
}
static __Wide __libm_acos(__Wide __x) {
  return __libm_atan2(__libm_sqrt((1 - __x) * (1 + __x)), __x);
}

static __Wide __libm_sinh(__Wide __x) { return (__libm_expm1(__x) - __libm_expm1(-__x)) / 2; }
static __Wide __libm_cosh(__Wide __x) { return (__libm_exp(__x) + __libm_exp(-__x)) / 2; }
static __Wide __libm_tanh(__Wide __x) {
  return __libm_fabs(__x) > 50 ? __wide_sign(__x) : __libm_sinh(__x) / __libm_cosh(__x);
}
static __Wide __libm_asinh(__Wide __x) {
  return __wide_sign(__x) * __libm_log1p(__libm_fabs(__x) + __x * __x / (1 + __libm_hypot(1, __x)));
}
static __Wide __libm_acosh(__Wide __x) {
  return __libm_log1p(__x - 1 + __libm_sqrt((__x - 1) * (__x + 1)));
}
static __Wide __libm_atanh(__Wide __x) { return (__libm_log1p(__x) - __libm_log1p(-__x)) / 2; }

/* 1 + z/n + z^2/(n(n+2)) + ... */
static __Wide __wide_erfSeries(__Wide __z, int __n) {
  return __n > 400 ? 1 : 1 + __z / __n * __wide_erfSeries(__z, __n + 2);
}
static __Wide __libm_erf(__Wide __x) {
  return __libm_fabs(__x) > 7 ? __wide_sign(__x)
                              : __x * __libm_exp(-__x * __x) * __wide_erfSeries(2 * __x * __x, 3) /
                                    __libm_sqrt(__wide_halfPi() / 2);
}

/* Stirling's series, for z = 1/x^2. */
static __Wide __wide_stirling(__Wide __z) {
  return (__Wide)1 / 12 -
         __z * ((__Wide)1 / 360 -
                __z * ((__Wide)1 / 1260 -
                       __z * ((__Wide)1 / 1680 - __z * ((__Wide)1 / 1188 - __z * 691 / 360360))));
}
static __Wide __libm_tgamma(__Wide __x) {
  return __x < 200
             ? __libm_tgamma(__x + 1) / __x
             : __libm_sqrt(4 * __wide_halfPi() / __x) *
                   __libm_exp(__x * __libm_log(__x) - __x + __wide_stirling(1 / (__x * __x)) / __x);
}
