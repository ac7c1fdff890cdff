static inline float net_sigmoid(float x)
{
    return 1.0f / (1.0f + net_exp(-x));
}
