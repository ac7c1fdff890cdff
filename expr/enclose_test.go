package expr

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/interval"
)

func TestAFlatSideHoldsBothSlopesOfAKinkThatIsTouched(t *testing.T) {
	slope := Node{Op: OpActivate, Act: activation.Of(activation.ReLU).Slope()}
	for _, hasFlatSide := range []bool{false, true} {
		values := slope.EncloseInBox(interval.New(64), between(0, 1), nil, hasFlatSide)
		assert.Equal(t, hasFlatSide, values.ContainsZero())
	}
}

func TestADerivativeIsUndefinedWhereItsFunctionMayJump(t *testing.T) {
	provided := Node{Op: OpProvided, N: IfNoJump}
	assert.True(t, provided.Enclose(interval.New(64), between(1, 2), between(1, 2)).Defined())
	assert.False(t, provided.Enclose(interval.New(64), between(1, 2), between(-1, 1)).Defined())
}
