// An arithmetic that encloses every result that a C compiler may give a float expression.
//
// A compiler may fuse any product into a sum that reads it, and a processor may take any subnormal
// operand for zero. Rounding is monotone, so the least and the greatest result come from the ends of
// the operands, and an operation here tries each end with each choice. Lanes hold different arguments.
#ifdef __AVX512F__
#include <immintrin.h>
#endif
#include <stdint.h>

constexpr int lanes = 16;
typedef float Floats __attribute__((vector_size(4 * lanes)));
typedef int32_t Ints __attribute__((vector_size(4 * lanes)));
typedef uint32_t Words __attribute__((vector_size(4 * lanes)));

// unsound marks the lanes in which a step broke a rule of this file.
static Ints unsound;

static inline Floats least(Floats a, Floats b) { return a < b ? a : b; }
static inline Floats greatest(Floats a, Floats b) { return a > b ? a : b; }

static inline Floats fused(Floats a, Floats b, Floats c)
{
#ifdef __AVX512F__
    return _mm512_fmadd_ps(a, b, c);
#else
    for (int i = 0; i < lanes; i++)
        c[i] = __builtin_fmaf(a[i], b[i], c[i]);
    return c;
#endif
}

struct Span {
    Floats low, high;

    Span operator-() const { return {-high, -low}; }

    // flushed includes zero if an end is subnormal.
    Span flushed() const
    {
        Floats zero{};
        return {low < 0x1p-126f ? least(low, zero) : low, high > -0x1p-126f ? greatest(high, zero) : high};
    }
};

static inline Span hull(Span a, Span b) { return {least(a.low, b.low), greatest(a.high, b.high)}; }

template <typename Operation> static inline Span corners(Span a, Span b, Operation f)
{
    Floats p = f(a.low, b.low), q = f(a.low, b.high), r = f(a.high, b.low), s = f(a.high, b.high);
    return {least(least(p, q), least(r, s)), greatest(greatest(p, q), greatest(r, s))};
}

struct Envelope {
    Span rounded{};
    // A product keeps its factors, since a sum may read it unrounded.
    bool isProduct = false;
    Span left{}, right{};

    Envelope() {}
    Envelope(Span span) : rounded(span) {}
    Envelope(Floats x) : rounded{x, x} {}
    Envelope(float x) : Envelope(x - Floats{}) {}
    explicit Envelope(Ints n) : Envelope(__builtin_convertvector(n, Floats)) {}

    explicit operator Ints() const
    {
        Ints whole = __builtin_convertvector(rounded.low, Ints);
        unsound |= whole != __builtin_convertvector(rounded.high, Ints);
        return whole;
    }

    Span operand() const { return rounded.flushed(); }

    // definite is the value, which must not depend on any choice.
    Floats definite() const
    {
        unsound |= rounded.low != rounded.high;
        return rounded.low;
    }
};

static inline Envelope operator-(Envelope a)
{
    a.rounded = -a.rounded;
    a.left = -a.left;
    return a;
}

static inline Envelope operator*(Envelope a, Envelope b)
{
    Envelope product = corners(a.operand(), b.operand(), [](Floats x, Floats y) { return x * y; });
    product.isProduct = true;
    product.left = a.operand();
    product.right = b.operand();
    return product;
}

static inline Envelope operator/(Envelope a, Envelope b)
{
    unsound |= b.operand().low <= 0.0f;
    return corners(a.operand(), b.operand(), [](Floats x, Floats y) { return x / y; });
}

static inline Span fusedSum(Envelope product, Span c)
{
    return {
        corners(product.left, product.right, [c](Floats x, Floats y) { return fused(x, y, c.low); }).low,
        corners(product.left, product.right, [c](Floats x, Floats y) { return fused(x, y, c.high); }).high,
    };
}

static inline Envelope operator+(Envelope a, Envelope b)
{
    Span x = a.operand(), y = b.operand();
    Span sum = {x.low + y.low, x.high + y.high};
    if (a.isProduct)
        sum = hull(sum, fusedSum(a, y));
    if (b.isProduct)
        sum = hull(sum, fusedSum(b, x));
    return sum;
}

static inline Envelope operator-(Envelope a, Envelope b) { return a + -b; }

// A comparison is with a threshold that is no subnormal number, and not zero.
static inline Ints operator<(Envelope a, float threshold) { return a.definite() < threshold; }
static inline Ints operator>(Envelope a, float threshold) { return a.definite() > threshold; }

// These stand for the files of the same names, none of which rounds.
static inline Words net_bits(Envelope x) { return (Words)x.definite(); }
static inline Envelope net_from_bits(Words bits) { return (Floats)bits; }
static inline Envelope net_abs(Envelope x) { return net_from_bits(net_bits(x) & 0x7fffffffu); }

static inline Envelope net_pick(Ints test, Envelope a, Envelope b)
{
    unsound |= a.isProduct || b.isProduct;
    return Span{test ? a.rounded.low : b.rounded.low, test ? a.rounded.high : b.rounded.high};
}

static inline Envelope net_min(Envelope a, Envelope b)
{
    unsound |= a.isProduct || b.isProduct;
    return Span{least(a.rounded.low, b.rounded.low), least(a.rounded.high, b.rounded.high)};
}

static inline Envelope net_max(Envelope a, Envelope b) { return -net_min(-a, -b); }
static inline Envelope net_flip(Envelope x, Words sign) { return net_pick((Ints)sign < 0, -x, x); }
