package number_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/minwidth/minwidth/number"
)

func TestMaxAndMinReturnAnOperand(t *testing.T) {
	third, half := big.NewRat(1, 3), big.NewRat(1, 2)
	assert.Same(t, half, number.Max(third, half))
	assert.Same(t, half, number.Max(half, third))
	assert.Same(t, third, number.Min(third, half))
	assert.Same(t, third, number.Min(half, third))
	assert.Same(t, half, number.Max(half, big.NewRat(1, 2)))
	assert.Same(t, half, number.Min(half, big.NewRat(1, 2)))
}
