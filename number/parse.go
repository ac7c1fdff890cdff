package number

import (
	"errors"
	"fmt"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// Limits on one number, which keep a short text from costing much time or memory.
const (
	MaxExponent = 10_000  // size of the exponent written after e
	MaxDigits   = 100_000 // digits of a decimal, or of either part of a fraction
)

// ErrSyntax is wrapped by the error for a text that is not written as a number.
var ErrSyntax = errors.New("not a number")

// ParseRat reads a decimal (0.1, +.5, 1e-9) or a quotient of two (1/3).
// Leading zeros never mean octal. Surrounding spaces and the Unicode minus sign
// are accepted.
func ParseRat(s string) (*big.Rat, error) {
	r, err := parseQuotient(s)
	switch {
	case errors.Is(err, ErrSyntax):
		return nil, fmt.Errorf("%s is %w; write it like 0.1, 1/3 or 1e-9", Quote(s), err)
	case err != nil:
		return nil, fmt.Errorf("%s %w", Quote(s), err)
	}
	return r, nil
}

// Infinity returns +1 or -1 if s spells an infinity of that sign (inf,
// -Infinity, +∞), and 0 otherwise.
func Infinity(s string) int {
	s, negative := cutSign(strings.TrimSpace(s))
	switch {
	case !strings.EqualFold(s, "inf") && !strings.EqualFold(s, "infinity") && s != "∞":
		return 0
	case negative:
		return -1
	}
	return 1
}

// Quote quotes a user's text for an error message, cutting a long one short.
func Quote(s string) string {
	const longest = 40
	if len(s) > longest {
		return strconv.Quote(strings.ToValidUTF8(s[:longest], "") + "...")
	}
	return strconv.Quote(s)
}

func parseQuotient(s string) (*big.Rat, error) {
	top, bottom, isQuotient := strings.Cut(s, "/")
	r, err := parseDecimal(top)
	if err != nil || !isQuotient {
		return r, err
	}
	divisor, err := parseDecimal(bottom)
	if err != nil {
		return nil, err
	}
	if divisor.Sign() == 0 {
		return nil, errors.New("divides by zero")
	}
	return r.Quo(r, divisor), nil
}

func parseDecimal(s string) (*big.Rat, error) {
	s, negative := cutSign(strings.TrimSpace(s))
	whole, s := cutDigits(s)
	var fraction string
	if rest, ok := strings.CutPrefix(s, "."); ok {
		fraction, s = cutDigits(rest)
	}
	digits := whole + fraction
	if digits == "" {
		return nil, ErrSyntax
	}
	exponent, err := parseExponent(s)
	if err != nil {
		return nil, err
	}
	if len(digits) > MaxDigits {
		return nil, fmt.Errorf("has more than the limit of %d digits; round it", MaxDigits)
	}
	r := scaled(digits, exponent-len(fraction))
	if negative {
		r.Neg(r)
	}
	return r, nil
}

// parseExponent reads what follows the digits of a decimal: nothing, or e-9.
func parseExponent(s string) (int, error) {
	if s == "" {
		return 0, nil
	}
	unsigned, negative := cutSign(s[1:])
	digits, rest := cutDigits(unsigned)
	if s[0] != 'e' && s[0] != 'E' || digits == "" || rest != "" {
		return 0, ErrSyntax
	}
	n, err := strconv.Atoi(digits)
	if err != nil || n > MaxExponent {
		return 0, fmt.Errorf("has an exponent beyond the limit of ±%d; rescale it", MaxExponent)
	}
	if negative {
		n = -n
	}
	return n, nil
}

func cutSign(s string) (rest string, negative bool) {
	for _, minus := range [...]string{"-", "−"} {
		if rest, ok := strings.CutPrefix(s, minus); ok {
			return rest, true
		}
	}
	return strings.TrimPrefix(s, "+"), false
}

func cutDigits(s string) (digits, rest string) {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return s[:n], s[n:]
}

// wordDigits is the number of decimal digits that always fit a uint64.
const wordDigits = 19

// scaled returns digits * 10^exponent.
func scaled(digits string, exponent int) *big.Rat {
	if len(digits) <= wordDigits && -wordDigits <= exponent && exponent <= 0 {
		n, _ := strconv.ParseUint(digits, 10, 64)
		return shortDecimal(n, -exponent)
	}
	n, _ := new(big.Int).SetString(digits, 10)
	return timesPow10(n, exponent)
}

// shortDecimal returns n / 10^places. Only twos and fives can cancel, which
// spares the general GCD that would dominate the reading of a network.
func shortDecimal(n uint64, places int) *big.Rat {
	twos := min(places, bits.TrailingZeros64(n))
	n >>= twos
	denominator := uint64(1) << (places - twos)
	for range places {
		if n%5 == 0 {
			n /= 5
		} else {
			denominator *= 5
		}
	}
	r := new(big.Rat).SetUint64(n)
	r.Denom().SetUint64(denominator)
	return r
}

func timesPow10(n *big.Int, exponent int) *big.Rat {
	if exponent < 0 {
		return new(big.Rat).SetFrac(n, pow10(-exponent))
	}
	return new(big.Rat).SetInt(new(big.Int).Mul(n, pow10(exponent)))
}

func pow10(exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(exponent)), nil)
}
