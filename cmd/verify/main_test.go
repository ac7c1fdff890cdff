package main

import (
	"io"
	"math/big"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/supnorm"
)

func appWith(action cli.ActionFunc) *cli.App {
	app := newApp()
	app.Commands = append(app.Commands, limited(&cli.Command{Name: "try", Action: action}))
	return app
}

func TestPanicIsNoVerdict(t *testing.T) {
	var stdout, stderr strings.Builder
	app := appWith(func(c *cli.Context) error {
		_, _ = io.WriteString(c.App.Writer, "proved")
		panic("two\nlines")
	})
	assert.Equal(t, statusError, run(t.Context(), app, []string{"try"}, &stdout, &stderr))
	assert.Empty(t, stdout.String())
	assert.Regexp(t, `^verify: internal error: two lines.*\n$`, stderr.String())
}

func TestLimitsReachTheAction(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var left time.Duration
	app := appWith(func(c *cli.Context) error {
		deadline, _ := c.Deadline()
		left = time.Until(deadline)
		return nil
	})
	assert.Equal(t, statusOK, run(t.Context(), app, []string{"try", "--threads", "1"}, io.Discard, io.Discard))
	assert.Equal(t, 1, runtime.GOMAXPROCS(0))
	assert.InDelta(t, 10, left.Minutes(), 0.5)
}

func TestProgressWaitsAndCleansUp(t *testing.T) {
	var screen strings.Builder
	state := supnorm.Progress{Lower: big.NewFloat(0.25), Upper: new(big.Float).SetInf(false), Boxes: 700, Open: 12}
	line := &progressLine{terminal: &screen, columns: 80, start: time.Now().Add(time.Hour)}
	line.update(state)
	line.show("")
	assert.Empty(t, screen.String(), "a short run shows nothing")

	line.start = time.Now().Add(-time.Hour)
	line.update(state)
	assert.Regexp(t, `^\r1h0m\d+s  0.25 <= sup <= inf  700 boxes, 12 open\r$`, screen.String())
	shown := screen.Len() - 2
	screen.Reset()
	line.show("")
	assert.Equal(t, "\r"+strings.Repeat(" ", shown)+"\r", screen.String())
}

func TestACheckSaysHowLongItExpects(t *testing.T) {
	assert.Equal(t, "10 of 460 cells, about 1m30s left; --float64 is far quicker", checkProgress(10, 460, 2*time.Second, false))
	assert.Equal(t, "10 of 460 cells, about 1m30s left", checkProgress(10, 460, 2*time.Second, true))
	assert.Equal(t, "400 of 600 cells, about 1s left", checkProgress(400, 600, 2*time.Second, false))
	assert.Equal(t, "0 of 600 cells; --float64 is far quicker", checkProgress(0, 600, time.Second, false))
}
