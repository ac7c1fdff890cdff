static inline float net_abs(float x)
{
    return net_from_bits(net_bits(x) & 0x7fffffffu);
}
