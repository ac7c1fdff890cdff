/* Runs the networks that networks.h lists, on binary floats from standard input.

       driver          reads the points of each network in turn, and writes its outputs
       driver ROUNDS   prints the least nanoseconds of CPU time for one call, for each network
*/
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define NETWORK(name, inputs, outputs, points) void name(const float *in, float *out);
#include "networks.h"
#undef NETWORK

static void run(void (*network)(const float *, float *), size_t inputs, size_t outputs, size_t points, int rounds)
{
    float *in = malloc(points * inputs * sizeof *in), *out = malloc(points * outputs * sizeof *out);
    if (!in || !out || fread(in, sizeof *in, points * inputs, stdin) != points * inputs)
        exit(1);
    double least = 1e300;
    for (int round = 0; round <= rounds; round++) {
        clock_t start = clock();
        for (size_t i = 0; i < points; i++)
            network(in + i * inputs, out + i * outputs);
        double each = 1e9 * (double)(clock() - start) / CLOCKS_PER_SEC / (double)points;
        least = each < least ? each : least;
    }
    if (rounds > 0)
        printf("%.1f\n", least);
    else
        fwrite(out, sizeof *out, points * outputs, stdout);
    free(in);
    free(out);
}

int main(int argc, char **argv)
{
    int rounds = argc > 1 ? atoi(argv[1]) : 0;
#define NETWORK(name, inputs, outputs, points) run(name, inputs, outputs, points, rounds);
#include "networks.h"
    return 0;
}
