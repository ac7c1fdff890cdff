package polynomial_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/internal/proof/polynomial"
)

type letter byte

func (l letter) Rank() int { return int(l) }

func TestTheBinomialTheorem(t *testing.T) {
	x, y := polynomial.Of(letter('x')), polynomial.Of(letter('y'))
	power := polynomial.Constant[letter](big.NewRat(1, 1))
	for range 5 {
		power = power.Times(y.Plus(x.Scaled(big.NewRat(-1, 1))))
	}
	parts := power.ByPowersOf('x')
	require.Len(t, parts, 6)
	for k, want := range []string{"1", "-5", "10", "-10", "5"} {
		part := parts[int64(k)]
		require.Len(t, part, 1)
		assert.Equal(t, want, part[0].Coefficient.RatString())
		assert.Equal(t, []polynomial.Power[letter]{{Atom: 'y', Exponent: int64(5 - k)}}, part[0].Powers)
	}
	assert.Empty(t, power.Plus(power.Scaled(big.NewRat(-1, 1))))
}
