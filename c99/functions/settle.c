/* A copy through a volatile, across which no compiler fuses a product into a sum. */
static inline void net_settle(float *to, const float *from, long n)
{
    for (long i = 0; i < n; i++) {
        volatile float rounded = from[i];
        to[i] = rounded;
    }
}
