package number_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/minwidth/minwidth/number"
)

// In binary, a third is 0.010101...
func TestRoundGoesTheWayItIsTold(t *testing.T) {
	assert.Equal(t, "5/16", number.Round(big.NewRat(1, 3), -1, 3).String())
	assert.Equal(t, "3/8", number.Round(big.NewRat(1, 3), +1, 3).String())
	assert.Equal(t, "-5/16", number.Round(big.NewRat(-1, 3), +1, 3).String())
}
