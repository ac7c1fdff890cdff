package supnorm_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/supnorm"
)

// These errors are nearly level on a surface or a whole box, so best-first search would keep a
// third of the cells that it makes. A small queue stands in for an hour's work on the usual one.
func TestOpenCellsStayWithinTheQueue(t *testing.T) {
	const queueBytes, mostOpen, reports = 1 << 16, 5000, 2
	for name, c := range map[string]struct{ net, target, tol, sup string }{
		"inherited models": {"identity 0,0,0,0,0", "9+x2-(x1*x2+sin(x3)-x4)^2-x2+x1*1e-13", "1e-12", "9+1e-13"},
		"big floats":       {"tanh 1,1,1,1,0 | identity 1,0", "tanh(x1+x2+x3+x4)+1+x1*1e-23", "1e-22", "1+1e-23"},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			var open []int64
			watch := func(p supnorm.Progress) {
				if open = append(open, p.Open); len(open) == reports {
					stop()
				}
			}
			options := supnorm.Options{Tol: rat(t, c.tol), Threads: 1, QueueBytes: queueBytes, Progress: watch}
			result, err := supnorm.Certify(ctx, problem(t, c.net, c.target, "[-1,1]^4"), options)
			require.NoError(t, err)
			require.GreaterOrEqual(t, len(open), reports, "the problem has become too easy for this test")
			for _, count := range open {
				require.Less(t, count, int64(mostOpen))
			}
			requireEncloses(t, result, c.sup)
		})
	}
}

// The queue holds a few cells, so most leaves that must be opened again are still waiting in
// the tree when a run is cut short.
func TestReopenedLeavesWaitInTheTree(t *testing.T) {
	rough := recorded(t, ridges(t), "", "1e-2", supnorm.Recording{}).Certificate
	for limit, done := 50*time.Microsecond, false; !done; limit *= 2 {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		options := supnorm.Options{Tol: rat(t, "1e-9"), QueueBytes: 1 << 10, Record: &supnorm.Recording{Resume: rough}}
		result, err := supnorm.Certify(ctx, ridges(t), options)
		cancel()
		require.NoError(t, err)
		statement := checked(t, result.Certificate)
		requireHoldsOne(t, statement)
		require.NotNil(t, statement.Upper, "the earlier bound is kept")
		if done = result.Verdict == supnorm.Enclosed; done {
			require.Equal(t, supnorm.Enclosed, statement.Verdict())
		}
	}
}
