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
	file, ok := stderr.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return nil, func() {}
	}
	line := &progressLine{terminal: file, columns: 80, start: time.Now()}
	if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
		line.columns = columns
	}
	return line.update, func() { line.show("") }
}

func (l *progressLine) update(p supnorm.Progress) {
	if elapsed := time.Since(l.start); elapsed >= quietPeriod {
		bounds := supEnclosure(&supnorm.Result{Lower: p.Lower, Upper: p.Upper}, nil, nil)
		l.show(fmt.Sprintf("%v  %s  %d boxes, %d open", elapsed.Truncate(time.Second), bounds.statement("sup"), p.Boxes, p.Open))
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
