package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/minwidth/minwidth/supnorm"
)

// quietPeriod is how long a run may take without showing progress.
const quietPeriod = time.Second

// progressLine rewrites one line of a terminal with the state of a search.
type progressLine struct {
	terminal io.Writer
	columns  int
	start    time.Time

	mutex sync.Mutex
	shown int // the length of the line on the screen
}

// watchProgress returns a callback for a search, nil unless stderr is a terminal, and a
// function that removes what the callback showed.
func watchProgress(stderr io.Writer) (update func(supnorm.Progress), erase func()) {
	line := newProgressLine(stderr)
	if line == nil {
		return nil, line.erase
	}
	return line.update, line.erase
}

// newProgressLine returns nil unless stderr is a terminal.
func newProgressLine(stderr io.Writer) *progressLine {
	file, ok := stderr.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	line := &progressLine{terminal: file, columns: 80, start: time.Now()}
	if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
		line.columns = columns
	}
	return line
}

func (l *progressLine) erase() {
	if l != nil {
		l.show("")
	}
}

func (l *progressLine) update(p supnorm.Progress) {
	bounds := supEnclosure(&supnorm.Result{Lower: p.Lower, Upper: p.Upper}, nil, nil)
	l.report(fmt.Sprintf("%s  %d boxes, %d open", bounds.statement("sup"), p.Boxes, p.Open))
}

func (l *progressLine) report(state string) {
	if elapsed := time.Since(l.start); elapsed >= quietPeriod {
		l.show(fmt.Sprintf("%v  %s", elapsed.Truncate(time.Second), state))
	}
}

func (l *progressLine) show(text string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	// A line that wrapped could not be overwritten.
	text = text[:min(len(text), l.columns-1)]
	if text != "" || l.shown > 0 {
		fmt.Fprintf(l.terminal, "\r%-*s\r", l.shown, text)
	}
	l.shown = len(text)
}
