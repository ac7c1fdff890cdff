package supnorm_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/supnorm"
)

func TestDoubleDoublesSettleWhatFloat64CannotAndTheCheckerAgrees(t *testing.T) {
	for _, c := range []struct{ net, target, domain, tol, sup, method string }{
		{"elu:1 -1,0", "-x/2", "[0,1]", "1e-22", "(1-log(2))/2", "double-doubles"},
		{"tanh 1,0", "x*3/4", "[0,1]", "1e-22", "1/2-3*log(3)/8", "double-doubles"},
		{"identity 1,0,0", "x-sin(3*x)*cos(y)", "[0,1]x[-1,1]", "1e-20", "1", "double-doubles"},
		{"identity 0,0", "1e-200*x*(1-x)", "[0,0.7]", "1e-9", "1e-200/4", "big floats"},
		{"elu:1 -1,0", "-x/2", "[0,1]", "1e-40", "(1-log(2))/2", "big floats"},
	} {
		result := recorded(t, problem(t, c.net, c.target, c.domain), "", c.tol, supnorm.Recording{})
		require.Equal(t, supnorm.Enclosed, result.Verdict, c)
		require.Contains(t, result.Method, c.method, c)
		requireEncloses(t, result, c.sup)
		require.Equal(t, supnorm.Enclosed, checked(t, result.Certificate).Verdict(), c)
	}
}
