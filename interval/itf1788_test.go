package interval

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

var (
	vectorLine    = regexp.MustCompile(`(?m)^\s*(\w+) (\[.*?)\s*=\s*(\[.*);`)
	vectorOperand = regexp.MustCompile(`\[([^\]]*)\](_\w+)?|-?\d+`)
)

func vectorInterval(t *testing.T, text string) *Interval {
	switch text {
	case "empty":
		return New(53).setEmpty(false)
	case "entire":
		return New(53).SetEntire()
	}
	var ends []float64
	for end := range strings.SplitSeq(text, ",") {
		f, err := strconv.ParseFloat(strings.TrimSpace(end), 64)
		require.NoError(t, err)
		ends = append(ends, f)
	}
	return span(ends[0], ends[len(ends)-1])
}

// asDouble rounds an end into float64's narrower range, towards the infinity given.
func asDouble(end *big.Float, towards float64) float64 {
	f, accuracy := end.Float64()
	if accuracy != big.Exact && (accuracy == big.Below) == (towards > 0) {
		return math.Nextafter(f, towards)
	}
	return f
}

func TestIEEE1788Vectors(t *testing.T) {
	text, err := os.ReadFile("../../shared/samples/itf1788/libieeep1788_elem.itl")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the ITF1788 vectors are not in ../shared beside the checkout")
	}
	require.NoError(t, err)

	checked := 0
	for _, match := range vectorLine.FindAllStringSubmatch(string(text), -1) {
		line, name := strings.TrimSpace(match[0]), match[1]
		if strings.Contains(line, "nai") {
			continue
		}
		args := vectorOperand.FindAllStringSubmatch(match[2], -1)
		operand := func(i int) *Interval { return vectorInterval(t, args[i][1]) }
		got := New(53)
		switch {
		case unaryOps[name] != nil:
			unaryOps[name](got, operand(0))
		case binaryOps[name] != nil:
			binaryOps[name](got, operand(0), operand(1))
		case name == "pown":
			n, err := strconv.ParseInt(args[1][0], 10, 64)
			require.NoError(t, err)
			got.PowInt(operand(0), n)
		default:
			continue
		}
		checked++

		result := vectorOperand.FindStringSubmatch(match[3])
		want := vectorInterval(t, result[1])
		// The decoration trv says "perhaps undefined", and is also inherited from an operand.
		if result[2] != "" && !strings.Contains(match[2], "_trv") {
			assert.Equal(t, result[2] != "_trv", got.Defined(), line)
		}
		if want.IsEmpty() || got.IsEmpty() {
			assert.Equal(t, want.IsEmpty(), got.IsEmpty(), line)
			continue
		}
		for towards, ends := range map[float64][2]*big.Float{
			math.Inf(-1): {want.Lo(), got.Lo()},
			math.Inf(+1): {want.Hi(), got.Hi()},
		} {
			tightest := asDouble(ends[0], towards)
			allowed := []float64{tightest, math.Nextafter(tightest, towards)}
			assert.Contains(t, allowed, asDouble(ends[1], towards), line)
		}
	}
	t.Log(checked, "vectors")
	assert.Greater(t, checked, 2500)
}
