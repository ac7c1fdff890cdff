package cutoff_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/minwidth/minwidth/internal/cutoff"
)

func TestReason(t *testing.T) {
	assert.Equal(t, cutoff.Tie, cutoff.Why(nil, cutoff.Tie))
	assert.Equal(t, cutoff.Interrupted, cutoff.Why(context.Canceled, cutoff.Tie))
	assert.Equal(t, cutoff.TimeLimit, cutoff.Why(fmt.Errorf("building: %w", context.DeadlineExceeded), cutoff.Tie))
}

func TestGraceLastsASecondLonger(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		later, release := cutoff.Grace(ctx)
		defer release()
		<-later.Done()
		assert.Equal(t, time.Minute+time.Second, time.Since(start))
	})
}
