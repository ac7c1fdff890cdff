package main

import (
	"fmt"
	"math"
	"strconv"
)

// Rows are printed as they finish, minutes apart, so the columns have fixed widths.
const rowFormat = "%-20s %9s %5s %5s %9s %17s %17s %17s %9s"

var peerColumns = [...]string{"arb", "sollya", "crown"}

func heading() string {
	return fmt.Sprintf(rowFormat, "case", "verify s", "runs", "MiB", "boxes", "Arb s", "Sollya s", "CROWN s", "speed-up")
}

// row shows each peer's seconds with its ratio to ours, and last the least of the ratios.
func row(name string, m measurement, peers map[string]peerResult) string {
	ours := m.wall.Seconds()
	memory := "-"
	if m.peak > 0 {
		memory = strconv.FormatInt((m.peak+1<<20-1)>>20, 10)
	}
	cells := []any{name, fmt.Sprintf("%.4f", ours), strconv.Itoa(m.runs), memory, strconv.FormatInt(m.boxes, 10)}
	fastest := math.Inf(1)
	for _, peer := range peerColumns {
		result, ran := peers[peer]
		if !ran {
			cells = append(cells, "-")
			continue
		}
		fastest = min(fastest, result.seconds())
		taken := fmt.Sprintf("%.3f", result.CPU)
		if result.Status != "ok" {
			taken = result.Status
		}
		cells = append(cells, fmt.Sprintf("%s (%s)", taken, ratio(result.seconds()/ours)))
	}
	return fmt.Sprintf(rowFormat, append(cells, ratio(fastest/ours))...)
}

func ratio(r float64) string {
	switch {
	case math.IsInf(r, 1):
		return "-"
	case r < 10:
		return fmt.Sprintf("%.1fx", r)
	default:
		return fmt.Sprintf("%.0fx", r)
	}
}
