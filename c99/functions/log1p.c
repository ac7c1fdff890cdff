/* For x > -1. The quotient makes up for the rounding of 1 + x. */
static inline float net_log1p(float x)
{
    float sum = 1.0f + x;
    return net_log(sum) + (x - (sum - 1.0f)) / sum;
}
