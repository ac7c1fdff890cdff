static inline float net_atan(float x)
{
    float a = net_min(net_abs(x), 0x1p+30f);
    float t = net_min(a, 1.0f) / net_max(a, 1.0f);
    float z = t * t;
    float p = 0.002975537f;
    p = p * z - 0.016585084f;
    p = p * z + 0.04356009f;
    p = p * z - 0.07581154f;
    p = p * z + 0.10679223f;
    p = p * z - 0.14214285f;
    p = p * z + 0.19994147f;
    p = p * z - 0.33333167f;
    float angle = t + t * (p * z);
    return net_flip(net_pick(a > 1.0f, 1.5707964f - angle, angle), net_bits(x));
}
