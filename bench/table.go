package main

import (
	"fmt"
	"math"
	"strconv"
)

// Rows are printed as they finish, minutes apart, so the columns have fixed widths.
const rowFormat = "%-22s %9s %5s %5s %9s %17s %17s %17s %9s  %s"

var peerColumns = [...]string{"Arb", "Sollya", "CROWN"}

func heading() string {
	return fmt.Sprintf(rowFormat, "case", "verify", "runs", "MiB", "boxes", peerColumns[0], peerColumns[1],
		peerColumns[2], "speed-up", "goal")
}

// row shows each peer's seconds with its ratio to ours, and then the least of the ratios and its goal.
func row(p problem, m measurement, peers map[string]peerResult) string {
	ours := m.cpu.Seconds()
	memory := "-"
	if m.peak > 0 {
		memory = strconv.FormatInt((m.peak+1<<20-1)>>20, 10)
	}
	cells := []any{p.Name, fmt.Sprintf("%.4f", ours), strconv.Itoa(m.runs), memory, strconv.FormatInt(m.boxes, 10)}
	fastest := math.Inf(1)
	for _, peer := range peerColumns {
		result := peers[peer]
		if result.Status == "" {
			cells = append(cells, "-")
			continue
		}
		seconds, taken := result.CPU, fmt.Sprintf("%.3f", result.CPU)
		if result.Status != "ok" {
			seconds, taken = p.peerLimit().Seconds(), result.Status
		}
		fastest = min(fastest, seconds)
		cells = append(cells, fmt.Sprintf("%s (%s)", taken, ratio(seconds/ours)))
	}
	return fmt.Sprintf(rowFormat, append(cells, ratio(fastest/ours), standing(fastest/ours, p.goal(fastest)))...)
}

// standing says whether a speed-up meets its goal. It is infinite if no peer ran.
func standing(speedUp, goal float64) string {
	switch {
	case goal == 0 || math.IsInf(speedUp, 1):
		return "-"
	case speedUp < goal:
		return fmt.Sprintf("%gx MISSED", goal)
	default:
		return fmt.Sprintf("%gx met", goal)
	}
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
