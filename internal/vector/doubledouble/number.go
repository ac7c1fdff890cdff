package doubledouble

import "math"

// Number is Hi + Lo, where Hi is that sum rounded to float64, so that |Lo| ≤ ε|Hi|. It is lost unless Hi is finite.
//
// Every operation on two parts ends in fastTwoSum, which takes an infinity or a NaN in either into Hi.
type Number = struct{ Hi, Lo float64 }

func isLost(x Number) bool { return !(math.Abs(x.Hi) <= math.MaxFloat64) }

// atMost is exact: rounding is monotone, so high parts that differ are in the order of the numbers.
func atMost(a, b Number) bool { return a.Hi < b.Hi || a.Hi == b.Hi && a.Lo <= b.Lo }

func neg(a Number) Number { return Number{-a.Hi, -a.Lo} }

func abs(a Number) Number {
	if math.Signbit(a.Hi) {
		return neg(a)
	}
	return a
}

// twoSum is Knuth's exact a+b, as the rounded sum and its error. If a step overflows, the error is not finite.
func twoSum(a, b float64) (sum, err float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}

// fastTwoSum is Dekker's exact a+b. It needs a to be a multiple of the last place of b, as it is if |a| ≥ |b|.
// No step overflows unless the first does.
func fastTwoSum(a, b float64) Number {
	sum := a + b
	return Number{sum, b - (sum - a)}
}

// add errs by at most 7ε² of the sum. Sums do not underflow, and only those of middle and of the last
// operand are rounded. Let M be the larger high part in size, so that |low| ≤ 2εM.
//
// If |high| ≥ M/2, then |middle| ≤ 5ε|high|, and the last operand is at most ε|high|. They err by 5ε² and ε² of high.
//
// Otherwise the high parts cancel, exactly by Sterbenz's lemma, and middle is low. Both high parts are multiples
// of the last place q of the smaller, and |low| ≤ 3q/2, so high is a multiple of the last place of low. If
// high + low is a float64, it is one too, while the last operand is lowErr: all is exact. If not, nothing
// cancels in it, |sum.Hi| ≥ |low|/2, and the last operand is at most 3ε|sum.Hi|.
func add(a, b Number) Number {
	high, highErr := twoSum(a.Hi, b.Hi)
	low, lowErr := twoSum(a.Lo, b.Lo)
	middle := highErr + low
	sum := fastTwoSum(high, middle)
	return fastTwoSum(sum.Hi, sum.Lo+lowErr)
}

// Sum adds one lane. It is exact if a and b are multiples of 2^-Precision, and at most 1 in size: all that is
// rounded is then such a multiple below 2^-50.
func Sum(a, b Number) Number { return add(a, b) }

func sub(a, b Number) Number { return add(a, neg(b)) }

// mul errs by at most 6ε² of the product, plus 3η. The first rest is exact but for underflow. The next two are
// at most 2ε and 3ε of the product, and are rounded. The product of the low parts, at most ε², is left out.
// A factor 1 leaves the other as it is.
func mul(a, b Number) Number {
	product := float64(a.Hi * b.Hi)
	rest := math.FMA(a.Hi, b.Hi, -product)
	rest = math.FMA(a.Hi, b.Lo, rest)
	rest = math.FMA(a.Lo, b.Hi, rest)
	return fastTwoSum(product, rest)
}

func mulAdd(a, b, c Number) Number { return add(mul(a, b), c) }

// A residual of a number below small could underflow, and a division would magnify that. So the number is
// first multiplied by lift, or its square. Undoing that errs by at most 3η.
const small, lift = 0x1p-800, 0x1p200

// div errs by at most 12ε² of the quotient, plus 16η. It rests on a/b = q + (a - qb)/b.
//
// The first residual is exact, and at most ε|a|. The next two are at most 2ε|a| and 3ε|a|, and are rounded.
// Dividing by b.Hi in place of b, and rounding that, each add 3ε². An underflow in a residual is below
// 2^-270 of a. If q underflows, the residual over b is at most η + 3ε|q|, and is found within a few η.
func div(a, b Number) Number {
	if a.Hi != 0 && math.Abs(a.Hi) < small {
		return mul(div(mul(a, Number{Hi: lift * lift}), b), Number{Hi: 1 / (lift * lift)})
	}
	q := a.Hi / b.Hi
	residual := math.FMA(-q, b.Hi, a.Hi)
	residual = math.FMA(-q, b.Lo, residual+a.Lo)
	return fastTwoSum(q, residual/b.Hi)
}

// sqrt errs by at most 5ε² of the root. It rests on √(s²+r) = s + r/2s - r²/8s³ + ...
//
// The first residual is exact, and at most 2εs². So |r| ≤ 3εs², whose rounding and that of the quotient
// each add 1.5ε², and the terms left out add 9ε²/8.
func sqrt(a Number) Number {
	switch {
	case a.Hi == 0:
		return Number{}
	case 0 < a.Hi && a.Hi < small:
		return mul(sqrt(mul(a, Number{Hi: lift * lift})), Number{Hi: 1 / lift})
	}
	s := math.Sqrt(a.Hi)
	residual := math.FMA(-s, s, a.Hi) + a.Lo
	return fastTwoSum(s, residual/float64(2*s))
}
