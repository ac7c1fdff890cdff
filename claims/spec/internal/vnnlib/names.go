package vnnlib

import (
	"fmt"
	"strconv"
	"strings"
)

func list(numbers []int) string { return strings.ReplaceAll(fmt.Sprint(numbers), " ", ",") }

// Name returns what the file calls an input or an output.
func (p *Property) Name(variable int) string {
	for _, t := range p.Tensors {
		place := variable - t.first
		if place >= t.size() {
			continue
		}
		if len(t.Shape) == 0 {
			return t.Name
		}
		indices := make([]int, len(t.Shape))
		for axis := len(indices) - 1; axis >= 0; axis-- {
			place, indices[axis] = place/t.Shape[axis], place%t.Shape[axis]
		}
		return t.Name + list(indices)
	}
	if variable < p.Inputs {
		return "X_" + strconv.Itoa(variable)
	}
	return "Y_" + strconv.Itoa(variable-p.Inputs)
}

// Assignment writes the values of the inputs and the outputs: for version 1 as the competition asks,
// and for version 2 as the standard does.
func (p *Property) Assignment(values []string) string {
	var lines []string
	if len(p.Tensors) == 0 {
		for i, value := range values {
			lines = append(lines, "("+p.Name(i)+" "+value+")")
		}
		return "(" + strings.Join(lines, "\n ") + ")\n"
	}
	for _, t := range p.Tensors {
		lines = append(lines, t.Name+" "+t.Type+" "+list(t.Shape))
		lines = append(lines, values[t.first:][:t.size()]...)
	}
	return strings.Join(lines, "\n") + "\n"
}
