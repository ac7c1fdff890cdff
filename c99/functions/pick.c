/* test ? a : b, without a branch, so that loops can be vectorised. */
static inline float net_pick(int test, float a, float b)
{
    uint32_t mask = 0u - (uint32_t)test;
    return net_from_bits((net_bits(a) & mask) | (net_bits(b) & ~mask));
}
