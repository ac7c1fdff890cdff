/* For a normal x > 0, which is 2^k * (1 + f) with 1 + f from sqrt(1/2) to sqrt(2). */
static inline float net_log(float x)
{
    uint32_t shifted = net_bits(x) + 0x004afb0du;
    float k = (float)(int32_t)(shifted >> 23) - 127.0f;
    float f = net_from_bits((shifted & 0x007fffffu) + 0x3f3504f3u) - 1.0f;
    float square = f * f;
    float high = (-0.07775876f * f + 0.12971582f) * f - 0.13215962f;
    float p = high * square + (0.14170781f * f - 0.1661075f);
    p = p * square + (0.20002466f * f - 0.25001547f);
    p = p * square + (0.33333322f * f - 0.49999988f);
    return k * 0.693359375f + (f + (p * square - k * 0.00021219444f));
}
