/* For x >= 0: three steps of Heron's method from half the exponent. */
static inline float net_sqrt(float x)
{
    float a = net_max(x, 0x1p-126f);
    float y = net_from_bits((net_bits(a) >> 1) + 0x1fbb4f2eu);
    y = 0.5f * (y + a / y);
    y = 0.5f * (y + a / y);
    return 0.5f * y + 0.5f * (a / y);
}
