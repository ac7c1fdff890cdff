package expr

import "strings"

// longConst is a constant that is no float64 and no short decimal.
type longConst struct {
	program    *Program // it has no inputs, and is a single number unless irrational is set
	source     string   // stands in for a nil program
	irrational bool     // not known to be rational
}

func (l *longConst) load() *Program {
	if l.program != nil {
		return l.program
	}
	c, _ := parseLongConst(l.source) // It was read once without an error.
	return c.long.program
}

// compacted returns c, which was read from source. If its numbers are far longer than that text,
// as in 1e-9999/3, it keeps only the text, so that a file's constants take memory in proportion to it.
func (c Const) compacted(source string) Const {
	const freeBits, bitsPerByte = 2048, 64
	if c.long == nil {
		return c
	}
	size := 0
	for _, n := range c.long.program.Nodes {
		if n.Op == OpNumber {
			size += bitLen(n.Value)
		}
	}
	if size > freeBits+bitsPerByte*len(source) {
		c.long = &longConst{source: strings.Clone(source), irrational: c.long.irrational}
	}
	return c
}
