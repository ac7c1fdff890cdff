package vnnlib

import (
	"fmt"
	"slices"
	"strings"
)

// CheckShapes compares the tensors of version 2 with those of a model, as the standard asks: with
// other shapes, or in another order, an index would name the wrong element. An axis of length 1 moves
// no element, and the standard's own examples leave out that of the batch, so it may be on either side alone.
func (p *Property) CheckShapes(inputs, outputs [][]int) error {
	if len(p.Tensors) == 0 || len(inputs) == 0 { // version 1, or a network without tensors
		return nil
	}
	firstOutput := slices.IndexFunc(p.Tensors, func(t Tensor) bool { return t.first >= p.Inputs })
	if err := checkShapes("inputs", p.Tensors[:firstOutput], inputs); err != nil {
		return err
	}
	return checkShapes("outputs", p.Tensors[firstOutput:], outputs)
}

func checkShapes(role string, declared []Tensor, shapes [][]int) error {
	fits := func(t Tensor, shape []int) bool { return slices.Equal(squeezed(t.Shape), squeezed(shape)) }
	if slices.EqualFunc(declared, shapes, fits) {
		return nil
	}
	var got, want []string
	for _, t := range declared {
		got = append(got, t.Name+" "+list(t.Shape))
	}
	for _, shape := range shapes {
		want = append(want, list(shape))
	}
	const format = "the property's %s are %s, but the model's are %s; declare those shapes, in that order"
	return fmt.Errorf(format, role, strings.Join(got, ", "), strings.Join(want, ", "))
}

func squeezed(shape []int) []int {
	return slices.DeleteFunc(slices.Clone(shape), func(length int) bool { return length == 1 })
}
