static inline float net_erf(float x)
{
    float a = net_min(net_abs(x), 4.0f);
    float z = a * a;
    float p = 7.920368e-05f;
    p = p * z - 0.00080307614f;
    p = p * z + 0.005190734f;
    p = p * z - 0.026855126f;
    p = p * z + 0.11283618f;
    p = p * z - 0.3761263f;
    p = p * z + 0.12837917f;
    /* From 1 on, q is the fourth root of 1 - erf(a). */
    float t = a - 1.0f;
    float q = -1.882472e-05f;
    q = q * t - 2.0570042e-05f;
    q = q * t + 0.001441413f;
    q = q * t - 0.0056428057f;
    q = q * t - 0.0036232374f;
    q = q * t + 0.05077214f;
    q = q * t + 0.0043303776f;
    q = q * t - 0.41548574f;
    q = q * t + 0.6297695f;
    float root = q * q;
    return net_flip(net_pick(a < 1.0f, a + a * p, 1.0f - root * root), net_bits(x));
}
