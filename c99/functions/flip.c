/* x, negated if the top bit of sign is set. */
static inline float net_flip(float x, uint32_t sign)
{
    return net_from_bits(net_bits(x) ^ (sign & 0x80000000u));
}
