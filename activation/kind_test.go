package activation

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/minwidth/minwidth/interval"
)

func TestAnUnlistedKindIsNoOtherFunction(t *testing.T) {
	unlisted, x := Activation{kind: Kind(len(descriptors))}, interval.New(64).SetInt64(1)
	assert.Panics(t, func() { unlisted.Enclose(interval.New(64), x) })
	assert.Panics(t, func() { unlisted.Residual(interval.New(64), x, 1) })
	assert.Panics(t, func() { unlisted.Asymptote(1) })
	assert.Panics(t, func() { unlisted.Monotone() })
}
