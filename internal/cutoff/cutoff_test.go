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
	assert.Equal(t, "a tie", cutoff.Reason(nil, "a tie"))
	assert.Equal(t, "the run was interrupted", cutoff.Reason(context.Canceled, "a tie"))
	assert.Equal(t, "the time limit was reached", cutoff.Reason(fmt.Errorf("building: %w", context.DeadlineExceeded), "a tie"))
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
