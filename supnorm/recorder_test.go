package supnorm

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
)

// To six digits, these bounds would be in the ratio 0.699999.
func TestWrittenBoundsKeepATolerance(t *testing.T) {
	result := &Result{Verdict: Enclosed, Lower: big.NewFloat(1.1539063921103), Upper: big.NewFloat(1.6484208596518)}
	lower, upper := goal{tol: big.NewRat(3, 10)}.boundsOf(result)
	assert.Equal(t, [2]string{"1.15390639211", "1.64842085966"}, [2]string{lower, upper})
}
