package supnorm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/supnorm"
)

func TestTheWorstOutputIsNamedWhateverFloat64Sees(t *testing.T) {
	net := nettest.Parse(t, "identity 1,0 1,0")
	for target, worst := range map[string]int{
		"x+0.3; x+0.2":     1,
		"x+0.2; x+0.3":     2,
		"x+1e-30; x+2e-30": 2,
	} {
		p := supnorm.Problem{Network: net, Target: nettest.Target(t, target, 1), Domain: nettest.Domain(t, "[1,2]")}
		result, err := supnorm.Certify(t.Context(), p, supnorm.Options{})
		require.NoError(t, err)
		assert.Equal(t, worst, p.WorstOutput(t.Context(), result), target)
	}
}
