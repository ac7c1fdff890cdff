static inline float net_expm1(float x)
{
    float scale;
    float q = net_exp_parts(x, &scale);
    return scale * q + (scale - 1.0f);
}
