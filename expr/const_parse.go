package expr

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/minwidth/minwidth/number"
)

// ParseConst reads a number, such as 0.1 or 1/3, or an expression without variables, such as
// 0.5/sqrt(2). It refuses one that is undefined or infinite.
func ParseConst(s string) (Const, error) {
	if c, ok := parseShortDecimal(s); ok {
		return c, nil
	}
	c, err := parseLongConst(s)
	return c.compacted(s), err
}

func parseLongConst(s string) (Const, error) {
	if r, err := number.ParseRat(s); err == nil {
		return FromRat(r), nil
	} else if !errors.Is(err, number.ErrSyntax) {
		return Const{}, err
	}
	c, err := parseConstExpression(s)
	if err != nil {
		return Const{}, fmt.Errorf("number %s: %w", number.Quote(s), err)
	}
	return c, nil
}

// ParsePoint reads coordinates joined by commas, such as "0.5,-pi/2", with or without brackets.
func ParsePoint(s string) ([]Const, error) {
	s = strings.TrimSpace(normalize(s))
	if len(splitOutsideBrackets(s)) == 1 && len(s) > 1 {
		inner := s[1 : len(s)-1]
		if ends := s[:1] + s[len(s)-1:]; ends == "[]" || ends == "()" && len(splitOutsideBrackets(inner)) > 1 {
			s = inner
		}
	}
	coordinates := splitOutsideBrackets(s)
	point := make([]Const, len(coordinates))
	for i, text := range coordinates {
		var err error
		if point[i], err = ParseConst(strings.TrimSpace(text)); err != nil {
			return nil, fmt.Errorf("coordinate %d: %w", i+1, err)
		}
	}
	return point, nil
}

func parseConstExpression(s string) (Const, error) {
	tree, err := parse(expressionsParser(), normalize(s))
	if err != nil {
		return Const{}, err
	}
	if len(tree.List) != 1 {
		return Const{}, errors.New(`it is a list: remove the ";"`)
	}
	return newBuilder(0).constantSum(tree.List[0])
}

func (b *builder) constantSum(tree *sum) (Const, error) {
	root, err := b.sum(tree)
	if err != nil {
		return Const{}, err
	}
	return b.constant(root)
}

// constant returns the value of a node that depends on no input.
func (b *builder) constant(root int) (Const, error) {
	p, err := b.finish(root)
	if err != nil {
		return Const{}, err
	}
	if slices.ContainsFunc(p.Nodes, func(n Node) bool { return n.Op == OpVar }) {
		return Const{}, errors.New("a constant is needed here, without inputs, networks or tables")
	}
	p.Inputs = 0
	value := p.At(nil, 64)[0]
	switch {
	case value.Exact != nil:
		return FromRat(value.Exact), nil
	case value.Enclosure.IsBounded() && !isModerate(value.Enclosure.Mag()):
		return Const{}, fmt.Errorf("%s is too small: %s", shorten(p.String()), constantRange)
	}
	return Const{long: &longConst{program: p, irrational: true}}, nil
}

// parseShortDecimal reads, without allocating, the decimals that fill network files: at most 19
// significant digits. All other text is left to the general readers.
func parseShortDecimal(s string) (c Const, ok bool) {
	const maxLength = 64
	if len(s) > maxLength {
		return c, false
	}
	s, c.negative = strings.CutPrefix(s, "-")
	digits, afterPoint := 0, false
	for ; s != "" && s[0] != 'e' && s[0] != 'E'; s = s[1:] {
		switch digit := uint64(s[0] - '0'); {
		case s[0] == '.' && !afterPoint:
			afterPoint = true
		case digit <= 9 && c.mantissa < 1e18:
			c.mantissa = c.mantissa*10 + digit
			digits++
			if afterPoint {
				c.exponent--
			}
		default:
			return c, false
		}
	}
	if s != "" {
		exponent, err := strconv.Atoi(s[1:])
		if err != nil || exponent < -number.MaxExponent || exponent > number.MaxExponent {
			return c, false
		}
		c.exponent += int32(exponent)
	}
	if c.mantissa == 0 {
		c = Const{}
	}
	return c, digits > 0
}
