package certificate_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/certificate/fit"
)

func fraction(p, q int64) certificate.Bound { return certificate.RatBound(big.NewRat(p, q)) }

func scaled(mantissa float64, exponent int) certificate.Bound {
	return certificate.FloatBound(new(big.Float).SetMantExp(big.NewFloat(mantissa), exponent))
}

func TestVerdictOfEachRelation(t *testing.T) {
	const p, r, u = certificate.Proved, certificate.Refuted, certificate.Undecided
	relations := []certificate.Relation{certificate.AtMost, certificate.LessThan, certificate.AtLeast, certificate.MoreThan}
	for thirds, want := range map[[2]int64][4]certificate.Verdict{
		{0, 1}: {p, p, r, r}, {1, 2}: {p, u, u, r}, {2, 2}: {p, r, p, r},
		{2, 3}: {u, r, p, u}, {3, 4}: {r, r, p, p}, {1, 3}: {u, u, u, u},
	} {
		for i, relation := range relations {
			q := certificate.Question{Relation: relation, Eps: big.NewRat(2, 3)}
			b := certificate.Bounds{Lower: fraction(thirds[0], 3), Upper: fraction(thirds[1], 3)}
			assert.Equal(t, want[i], q.Verdict(b), "%v, relation %d", thirds, relation)
			b.MayBeEmpty = true
			assert.Equal(t, u, q.Verdict(b))
		}
	}
}

func TestAllowanceWithholdsOnlyAProof(t *testing.T) {
	b := certificate.Bounds{Lower: fraction(2, 1), Upper: fraction(3, 1), Allowance: big.NewRat(1, 1)}
	for eps, want := range map[int64]certificate.Verdict{
		1: certificate.Refuted, 2: certificate.Undecided, 3: certificate.Undecided, 4: certificate.Proved,
	} {
		assert.Equal(t, want, certificate.Question{Eps: big.NewRat(eps, 1)}.Verdict(b), eps)
	}
}

func TestVerdictBeyondWrittenNumbers(t *testing.T) {
	for exponent, want := range map[int]certificate.Verdict{-2e9: certificate.Proved, 2e9: certificate.Refuted} {
		b := certificate.Bounds{Lower: scaled(1023, exponent), Upper: scaled(1, exponent+10)}
		assert.Equal(t, want, certificate.Question{Eps: big.NewRat(1, 3)}.Verdict(b))
		assert.Equal(t, certificate.Enclosed, certificate.Question{Tol: big.NewRat(1, 1024)}.Verdict(b))
		assert.Equal(t, certificate.Undecided, certificate.Question{Tol: big.NewRat(1, 1025)}.Verdict(b))
	}
}

func TestBoundsCompareAsRationalsDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		x := new(big.Float).SetMantExp(big.NewFloat(float64(random.IntN(17)-8)), random.IntN(13)-6)
		y := big.NewRat(random.Int64N(65)-32, random.Int64N(8)+1)
		exact, _ := x.Rat(nil)
		require.Equal(t, exact.Cmp(y), certificate.FloatBound(x).Cmp(certificate.RatBound(y)), "%v and %v", x, y)
		require.Equal(t, y.Cmp(exact), certificate.RatBound(y).Cmp(certificate.FloatBound(x)), "%v and %v", y, x)
	}
	root := fit.Sqrt(big.NewInt(2))
	assert.Equal(t, 1, certificate.SurdBound(&root).Cmp(scaled(1.414, 0)))
	assert.Equal(t, -1, certificate.SurdBound(&root).Cmp(scaled(1.415, 0)))
	assert.Equal(t, -1, certificate.FloatBound(new(big.Float).SetInf(true)).Cmp(scaled(-1, 1e9)))
	assert.Equal(t, 1, certificate.RatBound(nil).Cmp(scaled(1, 1e9)))
}

func TestOverall(t *testing.T) {
	rising := []certificate.Verdict{certificate.Enclosed, certificate.Proved, certificate.Undecided, certificate.Refuted}
	for i, want := range rising {
		assert.Equal(t, want, certificate.Overall(rising[:i+1]...))
	}
	assert.Equal(t, certificate.Enclosed, certificate.Overall())
}

func TestBoundsAreWrittenOutward(t *testing.T) {
	lower, upper := big.NewFloat(1.0/3), big.NewFloat(2.0/3)
	low, high := certificate.Question{}.Round(certificate.Undecided, lower, upper)
	assert.Regexp(t, `^0\.3+$`, low)
	assert.Regexp(t, `^0\.6+7$`, high)
}
