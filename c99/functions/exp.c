static inline float net_exp(float x)
{
    float scale;
    float q = net_exp_parts(x, &scale);
    return scale * q + scale;
}
