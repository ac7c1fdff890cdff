// Package itf1788 reads the test vectors for IEEE 1788 intervals, and judges answers to them. It does not import
// package interval, whose own tests use it.
package itf1788

import (
	"errors"
	"io/fs"
	"math"
	"math/big"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Ends are those of an interval, or twice a number. An empty interval runs from +Inf to -Inf.
type Ends struct{ Lo, Hi float64 }

// IsEmpty reports whether the interval has no member.
func (e Ends) IsEmpty() bool { return e.Lo > e.Hi }

// Vector is one operation, with its tightest result in float64.
type Vector struct {
	Name     string
	Operands []Ends

	line string
	want Ends
	// decoration is that of the result, or is empty if it says nothing of the operation itself.
	decoration string
}

var (
	vectorLine = regexp.MustCompile(`(?m)^\s*(\w+) (\[.*?)\s*=\s*(\[.*);`)
	operand    = regexp.MustCompile(`\[([^\]]*)\](_\w+)?|-?\d+`)
)

// perhapsUndefined is a decoration that is also inherited from an operand.
const perhapsUndefined = "_trv"

// Elementary returns the vectors of the operations whose names are wanted, for a test in a directory at the top
// of the checkout. It skips the test if they are absent.
func Elementary(t *testing.T, wanted func(name string) bool) (vectors []Vector) {
	text, err := os.ReadFile("../../shared/samples/itf1788/libieeep1788_elem.itl")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the ITF1788 vectors are not in ../shared beside the checkout")
	}
	require.NoError(t, err)
	for _, match := range vectorLine.FindAllStringSubmatch(string(text), -1) {
		v := Vector{Name: match[1], line: strings.TrimSpace(match[0])}
		if !wanted(v.Name) || strings.Contains(v.line, "nai") {
			continue
		}
		for _, parts := range operand.FindAllStringSubmatch(match[2], -1) {
			v.Operands = append(v.Operands, endsOf(t, strings.TrimSuffix(parts[0], parts[2])))
		}
		result := operand.FindStringSubmatch(match[3])
		if v.want = endsOf(t, result[1]); !strings.Contains(match[2], perhapsUndefined) {
			v.decoration = result[2]
		}
		vectors = append(vectors, v)
	}
	return vectors
}

func endsOf(t *testing.T, text string) Ends {
	switch text = strings.Trim(text, "[]"); text {
	case "empty":
		return Ends{math.Inf(1), math.Inf(-1)}
	case "entire":
		return Ends{math.Inf(-1), math.Inf(1)}
	}
	var ends []float64
	for end := range strings.SplitSeq(text, ",") {
		f, err := strconv.ParseFloat(strings.TrimSpace(end), 64)
		require.NoError(t, err)
		ends = append(ends, f)
	}
	return Ends{ends[0], ends[len(ends)-1]}
}

// Answer is an interval of 53 bits.
type Answer interface {
	Lo() *big.Float
	Hi() *big.Float
	IsEmpty() bool
	Defined() bool
}

// Check asserts that each end of the answer is the tightest one, or the next outside it.
func (v Vector) Check(t *testing.T, got Answer) {
	if v.decoration != "" {
		assert.Equal(t, v.decoration != perhapsUndefined, got.Defined(), v.line)
	}
	if v.want.IsEmpty() || got.IsEmpty() {
		assert.Equal(t, v.want.IsEmpty(), got.IsEmpty(), v.line)
		return
	}
	checkEnd := func(tightest float64, end *big.Float, towards float64) {
		assert.Contains(t, []float64{tightest, math.Nextafter(tightest, towards)}, outward(end, towards), v.line)
	}
	checkEnd(v.want.Lo, got.Lo(), math.Inf(-1))
	checkEnd(v.want.Hi, got.Hi(), math.Inf(1))
}

// outward rounds an end into float64's narrower range, towards the infinity given.
func outward(end *big.Float, towards float64) float64 {
	f, accuracy := end.Float64()
	if accuracy != big.Exact && (accuracy == big.Below) == (towards > 0) {
		return math.Nextafter(f, towards)
	}
	return f
}
