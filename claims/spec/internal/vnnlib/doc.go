// Package vnnlib reads VNN-LIB: version 1 as the competitions write it, and version 2 for one network.
//
// A file asserts what an unsafe input looks like, and asks whether there is one. [Read] gives the
// assertions as one [Formula] with exact numbers, and [Property.Cases] divides that among boxes. No
// step makes a formula longer than a fixed multiple of its text.
package vnnlib

import "fmt"

// Limits on a property.
const (
	// MaxBytes is the length of its text.
	MaxBytes = 64 << 20
	// MaxDepth is the most brackets that are open at once.
	MaxDepth = 1000
	// MaxProducts is the most products of two variables.
	MaxProducts = 10_000
	// maxArithmetic limits the work on numbers, in the units of [reader.charge].
	maxArithmetic = 1 << 29
	// maxCaseEntries is the most sides and comparisons in all cases together.
	maxCaseEntries = 1 << 22
)

// Error is a fault at a place in the text. Lines and columns count from 1.
type Error struct {
	Line, Column int
	Message      string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }
