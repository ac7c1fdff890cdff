static inline float net_min(float a, float b)
{
    return net_pick(a > b, b, a);
}
