static inline float net_tanh(float x)
{
    float a = net_min(net_abs(x), 10.0f);
    float z = a * a;
    float p = 0.0017455011f;
    p = p * z - 0.0076715946f;
    p = p * z + 0.021460991f;
    p = p * z - 0.053895276f;
    p = p * z + 0.13332726f;
    p = p * z - 0.33333316f;
    float inner = a + a * (p * z);
    float outer = 1.0f - 2.0f / (net_exp(a + a) + 1.0f);
    return net_flip(net_pick(a < 0.75f, inner, outer), net_bits(x));
}
