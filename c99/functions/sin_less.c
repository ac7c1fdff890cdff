/* sin(a - turns * pi), for a whole or half number of turns within about 1/2 of a / pi.
   pi is split so that the first three products are exact while a <= 32768. */
static inline float net_sin_less(float a, float turns)
{
    float r = a - turns * 0x1.92p+1f;
    r = r - turns * 0x1.fbp-11f;
    r = r - turns * 0x1.51p-21f;
    r = r - turns * 1.2154201e-10f;
    float z = r * r;
    float p = 2.5984461e-06f;
    p = p * z - 0.00019805905f;
    p = p * z + 0.008333008f;
    p = p * z - 0.16666657f;
    return r + r * (p * z);
}
