package certificate_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/supnorm"
)

// Far out, rounding makes a ball wide in float64, which then takes the activation's range. The
// checker's ball is narrow, and must take the range too: a series would be far worse.
func TestProofsAboutSaturatedNeuronsCheck(t *testing.T) {
	for _, act := range []string{"softplus", "gelu", "gelu:tanh", "tanh", "sigmoid", "elu"} {
		for _, bias := range []string{"-3e9", "-5e15", "-1.7e17", "-4e39"} {
			net := nettest.Parse(t, act+" 0.4,"+bias+" | identity 1,0.3")
			problem := supnorm.Problem{Network: net, Target: nettest.Target(t, "x", 1), Domain: nettest.Domain(t, "-1,1")}
			result, err := supnorm.Certify(t.Context(), problem, supnorm.Options{Tol: big.NewRat(1, 1e9), Record: new(supnorm.Recording)})
			require.NoError(t, err)
			require.Less(t, result.Boxes, int64(1000), "%s at %s", act, bias)
			_, err = result.Certificate.Check(t.Context(), certificate.Options{})
			require.NoError(t, err, "%s at %s", act, bias)
		}
	}
}
