/* Returns q and sets scale, a power of two, so that exp(x) = scale * (1 + q). */
static inline float net_exp_parts(float x, float *scale)
{
    float z = net_min(net_max(x, -87.0f), 88.3f);
    /* This product is z / ln 2 + 768.5, whose last 14 bits are its fraction. */
    uint32_t whole = net_bits((z + 532.6836f) * 1.442695f) & 0xffffc000u;
    float k = net_from_bits(whole) - 768.0f;
    float r = (z - k * 0.693359375f) + k * 0.00021219444f;
    float square = r * r;
    float low = 0.16666546f * r + 0.49999997f;
    float high = (0.0013870675f * r + 0.008366265f) * r + 0.041667435f;
    *scale = net_from_bits((whole << 9) - 0x40800000u);
    return r + square * (high * square + low);
}
