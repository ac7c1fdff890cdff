/* For |x| <= 32768. */
static inline float net_cos(float x)
{
    float a = net_abs(x);
    int32_t turns = (int32_t)(net_pick(a < 32768.0f, a, 32768.0f) * 0.31830987f);
    return net_flip(net_sin_less(a, (float)turns + 0.5f), ~(uint32_t)turns << 31);
}
