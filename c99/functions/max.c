static inline float net_max(float a, float b)
{
    return net_pick(a < b, b, a);
}
