// Runs one function on every float32 of its domain, under every choice that envelope.h covers.
//
//     exhaust NAME RELATIVE ABSOLUTE STRIDE
//
// It prints the largest |error| / (RELATIVE·|value| + ABSOLUTE), which must be below 1, and how many
// arguments it took. A STRIDE above 1 takes only a sample. Compile it with -ffp-contract=off.
//
// These arguments leave out some numbers:
//
// - A function that takes |x|, and then at most restores the sign, is as symmetric as the true one.
// - A function that clamps its argument is constant beyond the clamp, where the true one is monotone.
//   The error over its bound is then greatest at an end of that stretch, and both ends are run.
// - For |x| ≤ 2^-26, adding x to a number of at least 1 changes nothing, nor does adding x²·c to x if
//   |c| ≤ 1. So exp, sigmoid and cos are constant there, which is the case above. expm1, tanh, atan, sin
//   and log1p return x, which is off by at most x²/2 and a little. erf is x + x·c for one c, so it repeats
//   the errors from 2^-26 to 2^-25, to within 2^-50 of the value. An underflow in any of them loses less
//   than 2^-123. A sample of these numbers is run as well.
// - Each step of sqrt doubles exactly when its argument is multiplied by 4, so [1,4] stands for all normal
//   numbers. Below those it is constant.
#include <fenv.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "envelope.h"

#define float Envelope
#define int32_t Ints
#define uint32_t Words
#include "../functions/exp_parts.c"
#include "../functions/exp.c"
#include "../functions/expm1.c"
#include "../functions/sigmoid.c"
#include "../functions/tanh.c"
#include "../functions/log.c"
#include "../functions/log1p.c"
#include "../functions/sqrt.c"
#include "../functions/erf.c"
#include "../functions/sin_less.c"
#include "../functions/sin.c"
#include "../functions/cos.c"
#include "../functions/atan.c"
#undef float
#undef int32_t
#undef uint32_t

// The reference is glibc's double precision, in its vector forms. It may be off by this much of itself.
constexpr double referenceError = 0x1p-40;
#define VECTORISED extern "C" __attribute__((simd("notinbranch"), const, nothrow)) double
VECTORISED exp(double);
VECTORISED expm1(double);
VECTORISED tanh(double);
VECTORISED log(double);
VECTORISED log1p(double);
VECTORISED erf(double);
VECTORISED sin(double);
VECTORISED cos(double);
VECTORISED atan(double);
static inline double sigmoid(double x) { return 1 / (1 + exp(x < -700 ? 700 : -x)); }
static inline double root(double x) { return __builtin_sqrt(x); }

static double relative, absolute, worst;
static uint64_t everyNth, count;

static uint32_t bitsOf(float x) { return __builtin_bit_cast(uint32_t, x); }

// run takes the numbers from first to last, which have one sign and grow in size.
template <Envelope function(Envelope), double reference(double)>
__attribute__((flatten)) static void run(float first, float last, uint64_t stride = everyNth)
{
    constexpr int batch = 64 * lanes;
    alignas(64) float x[batch], low[batch], high[batch];
    alignas(64) double value[batch], ratio[batch] = {};
    const uint32_t end = bitsOf(last), step = stride;
    for (uint64_t start = bitsOf(first); start < end + stride; start += batch * stride) {
        for (int i = 0; i < batch; i++) {
            uint64_t bits = start + (uint64_t)i * step;
            x[i] = __builtin_bit_cast(float, (uint32_t)(bits < end ? bits : end));
        }
        for (int i = 0; i < batch; i += lanes) {
            Floats arguments;
            memcpy(&arguments, x + i, sizeof arguments);
            Envelope y = function(arguments);
            unsound |= y.isProduct; // which its caller could fuse
            memcpy(low + i, &y.rounded.low, sizeof arguments);
            memcpy(high + i, &y.rounded.high, sizeof arguments);
        }
        for (int i = 0; i < batch; i++)
            value[i] = reference(x[i]);
        for (int i = 0; i < batch; i++) {
            double size = __builtin_fabs(value[i]), below = value[i] - low[i], above = high[i] - value[i];
            double error = (below > above ? below : above) + referenceError * size;
            double share = error / (relative * size + absolute);
            ratio[i] = share > ratio[i] ? share : ratio[i];
        }
    }
    for (double share : ratio)
        worst = share > worst ? share : worst;
    count += (end - bitsOf(first)) / stride + 1;
}

constexpr uint64_t sampled = 1021;

template <Envelope function(Envelope), double reference(double)> static void fromZero(float last)
{
    const float tiny = __builtin_copysignf(0x1p-26f, last);
    run<function, reference>(__builtin_copysignf(0, last), tiny, sampled);
    run<function, reference>(tiny, last);
}

// saturating runs from 0 to the clamp, and the far end.
template <Envelope function(Envelope), double reference(double)> static void saturating(float clamp)
{
    fromZero<function, reference>(clamp);
    run<function, reference>(__builtin_copysignf(FLT_MAX, clamp), __builtin_copysignf(FLT_MAX, clamp));
}

int main(int argc, char **argv)
{
    if (argc != 5)
        return 2;
    auto is = [argv](const char *name) { return strcmp(argv[1], name) == 0; };
    relative = atof(argv[2]);
    absolute = atof(argv[3]);
    everyNth = atol(argv[4]);
    const float overflow = 88.03f; // beyond which exp exceeds 2^127, and no bound is claimed
    if (is("exp")) {
        fromZero<net_exp, exp>(overflow);
        saturating<net_exp, exp>(-87);
    } else if (is("expm1")) {
        fromZero<net_expm1, expm1>(overflow);
        saturating<net_expm1, expm1>(-87);
    } else if (is("sigmoid")) {
        saturating<net_sigmoid, sigmoid>(87);
        saturating<net_sigmoid, sigmoid>(-88.3f);
    } else if (is("tanh")) {
        saturating<net_tanh, tanh>(10);
    } else if (is("erf")) {
        saturating<net_erf, erf>(4);
    } else if (is("atan")) {
        saturating<net_atan, atan>(0x1p30f);
    } else if (is("sin")) {
        fromZero<net_sin, sin>(32768);
    } else if (is("cos")) {
        fromZero<net_cos, cos>(32768);
    } else if (is("log")) {
        run<net_log, log>(FLT_MIN, FLT_MAX);
    } else if (is("log1p")) {
        fromZero<net_log1p, log1p>(FLT_MAX);
        fromZero<net_log1p, log1p>(-0x1.fffffep-1f);
    } else if (is("sqrt")) {
        run<net_sqrt, root>(1, 4);
        run<net_sqrt, root>(0, FLT_MAX, sampled);
        run<net_sqrt, root>(-0.0f, -0.0f);
    } else {
        fprintf(stderr, "no function is named %s\n", argv[1]);
        return 2;
    }
    for (int i = 0; i < lanes; i++) {
        // A NaN would slip through every comparison above, but it raises this flag.
        if (unsound[i] || fetestexcept(FE_INVALID)) {
            fprintf(stderr, "a step gave NaN, or broke a rule of envelope.h\n");
            return 1;
        }
    }
    printf("%.6f %llu\n", worst, (unsigned long long)count);
}
