/* Times one operation in MPFI and in Arb, in the way that main.go times package interval.
 *
 *     peers OPERATION BITS OPERANDS BATCHES NANOSECONDS
 *
 * Prints a line for each library: nanoseconds for one operation, and the sum of the results.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <mpfi.h>
#include <arb.h>

static long bits, operands, batches, batch_nanoseconds;

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return 1e9 * t.tv_sec + t.tv_nsec;
}

/* A macro, so that the call in the loop is direct. Reading the clock once in 16 passes costs little. */
#define TIME(statement)                                                  \
    for (long batch = 0; batch < batches; batch++) {                     \
        double start = now(), elapsed;                                   \
        long done = 0;                                                   \
        do {                                                             \
            for (int pass = 0; pass < 16; pass++, done += operands)      \
                for (long i = 0; i < operands; i++)                      \
                    statement;                                           \
        } while ((elapsed = now() - start) < batch_nanoseconds);         \
        if (batch == 0 || elapsed / done < best)                         \
            best = elapsed / done;                                       \
    }

static void time_mpfi(const char *operation)
{
    mpfi_t x[operands + 1], z[operands + 1];
    double best = 0, sum = 0;
    for (long i = 0; i <= operands; i++) {
        mpfi_init2(x[i], bits);
        mpfi_init2(z[i], bits);
        mpfi_set_si(x[i], 4 * i + 2);
        mpfi_sqrt(x[i], x[i]);
    }
    if (!strcmp(operation, "add"))
        TIME(mpfi_add(z[i], x[i], x[i + 1]))
    if (!strcmp(operation, "mul"))
        TIME(mpfi_mul(z[i], x[i], x[i + 1]))
    if (!strcmp(operation, "exp"))
        TIME(mpfi_exp(z[i], x[i]))
    if (!strcmp(operation, "log"))
        TIME(mpfi_log(z[i], x[i]))
    for (long i = 0; i < operands; i++)
        sum += mpfi_get_d(z[i]);
    printf("%.17g %.17g\n", best, sum);
}

static void time_arb(const char *operation)
{
    arb_ptr x = _arb_vec_init(operands + 1), z = _arb_vec_init(operands);
    double best = 0, sum = 0;
    for (long i = 0; i <= operands; i++)
        arb_sqrt_ui(x + i, 4 * i + 2, bits);
    if (!strcmp(operation, "add"))
        TIME(arb_add(z + i, x + i, x + i + 1, bits))
    if (!strcmp(operation, "mul"))
        TIME(arb_mul(z + i, x + i, x + i + 1, bits))
    if (!strcmp(operation, "exp"))
        TIME(arb_exp(z + i, x + i, bits))
    if (!strcmp(operation, "log"))
        TIME(arb_log(z + i, x + i, bits))
    for (long i = 0; i < operands; i++)
        sum += arf_get_d(arb_midref(z + i), ARF_RND_NEAR);
    printf("%.17g %.17g\n", best, sum);
}

int main(int argc, char **argv)
{
    if (argc != 6) {
        fputs("usage: peers OPERATION BITS OPERANDS BATCHES NANOSECONDS\n", stderr);
        return 2;
    }
    bits = atol(argv[2]);
    operands = atol(argv[3]);
    batches = atol(argv[4]);
    batch_nanoseconds = atol(argv[5]);
    time_mpfi(argv[1]);
    time_arb(argv[1]);
    return 0;
}
