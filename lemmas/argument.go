package lemmas

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/certificate/fit"
	"github.com/minwidth/minwidth/number"
)

// Case is the argument for one order of the knees. Left and Right are the slopes of the network
// walking out from 0, in terms of an overall slope s.
type Case struct {
	Name  string   `json:"name,omitempty"`
	Left  []string `json:"left"`
	Right []string `json:"right"`
	Lines []Line   `json:"lines"`
}

// Line says that for s from From to To, Rule gives distance ≥ Bound, which is at least the
// lower bound. LeftRuns and RightRuns are the slopes of the error, walking out from 0, on the
// slowest piece of each run. If an end is irrational, long numbers in Bound are rounded and marked ~.
type Line struct {
	From      string   `json:"from"`
	To        string   `json:"to"`
	LeftRuns  []string `json:"left_runs"`
	RightRuns []string `json:"right_runs"`
	Rule      fit.Rule `json:"rule"`
	Bound     string   `json:"bound"`
}

// Cases spells out the checked proof of a positive lower bound, joining steps that say the same.
func (r *Result) Cases() (cases []Case) {
	if len(r.Proof.Cells) == 0 {
		return nil
	}
	format := number.FormatDecimal
	if hasIrrationalEnd(r.Problem) {
		format = shortDecimal
	}
	cells, _ := r.Problem.Cells()
	listed := slices.Collect(cells)
	if r.Problem.Slope.Cmp(big.NewRat(1, 1)) == 0 {
		listed = listed[:len(listed)/2] // the two signs of the weight give the same cells
	}
	for i, cell := range listed {
		next := Case{Name: r.caseName(cell), Left: slopeTexts(cell.Left), Right: slopeTexts(cell.Right)}
		if n := len(cases); n == 0 || !slices.Equal(cases[n-1].Left, next.Left) || !slices.Equal(cases[n-1].Right, next.Right) {
			cases = append(cases, next)
		}
		c := &cases[len(cases)-1]
		left, right := r.Problem.Sides(cell)
		line := Line{To: "-inf", LeftRuns: runTexts(left), RightRuns: runTexts(right)}
		if cell.Lo != nil {
			line.To = cell.Lo.String()
		}
		bounds := r.Problem.Bounds(cell)
		for _, step := range r.Proof.Cells[i] {
			bound := bounds[slices.IndexFunc(bounds, func(b fit.Bound) bool { return b.Rule == step.Rule })]
			line.From, line.To, line.Rule, line.Bound = line.To, step.To, step.Rule, quotientText(bound, format)
			if n := len(c.Lines); n > 0 && c.Lines[n-1].continuedBy(line) {
				c.Lines[n-1].To = line.To
			} else {
				c.Lines = append(c.Lines, line)
			}
		}
	}
	return cases
}

func (l Line) continuedBy(next Line) bool {
	return l.To == next.From && l.Rule == next.Rule && l.Bound == next.Bound &&
		slices.Equal(l.LeftRuns, next.LeftRuns) && slices.Equal(l.RightRuns, next.RightRuns)
}

// caseName describes a cell of the one-neuron network v·LeakyReLU(w·x + b) + c.
func (r *Result) caseName(cell fit.Cell) string {
	if r.Problem.Depth > 1 {
		return ""
	}
	knee := "at or left of 0"
	if len(cell.Right) > 1 {
		knee = "at or right of 0"
	}
	switch {
	case r.Problem.Slope.Cmp(big.NewRat(1, 1)) == 0:
		return "w of either sign (LR is the identity), knee " + knee
	case cell.Left[len(cell.Left)-1].Cmp(r.Problem.Slope) == 0:
		return "w > 0 (the paper's form 1), knee " + knee
	}
	return "w < 0 (the paper's form 2), knee " + knee
}

func slopeTexts(word []*big.Rat) (texts []string) {
	for _, m := range word {
		texts = append(texts, polynomialText(fit.Polynomial{fit.Int(0), fit.Rat(m)}, number.FormatDecimal))
	}
	return texts
}

func runTexts(side fit.Side) []string {
	texts := []string{}
	for _, run := range side.Runs {
		texts = append(texts, fmt.Sprintf("%c(%s)", "- +"[run.Direction+1], polynomialText(run.Speed, number.FormatDecimal)))
	}
	return texts
}

func hasIrrationalEnd(p *fit.Problem) bool {
	return p.Inner.Lo != nil && p.Inner.Lo.Cmp(p.Outer.Lo) != 0 || p.Inner.Hi != nil && p.Inner.Hi.Cmp(p.Outer.Hi) != 0
}

// shortDecimal rounds a number whose many digits only come from the rational that stands for an end.
func shortDecimal(r *big.Rat) string {
	const digits = 12
	if text := number.FormatDecimal(r); len(text) <= 2*digits {
		return text
	}
	return "~" + new(big.Float).SetRat(r).Text('g', digits)
}

func quotientText(b fit.Bound, format func(*big.Rat) string) string {
	if len(b.Den) == 1 {
		return polynomialText(b.Num.Scale(fit.Int(1).Quo(b.Den[0])), format)
	}
	return "(" + polynomialText(b.Num, format) + ")/(" + polynomialText(b.Den, format) + ")"
}

func polynomialText(p fit.Polynomial, format func(*big.Rat) string) string {
	names := []string{"", "s"}
	for power := 2; power < len(p); power++ {
		names = append(names, fmt.Sprint("s^", power))
	}
	return sumText(p, names, format)
}

// sumText writes a combination of the named terms with rational coefficients.
func sumText(coefficients []fit.Surd, names []string, format func(*big.Rat) string) string {
	var text strings.Builder
	for i, c := range coefficients {
		switch {
		case c.Sign() == 0:
			continue
		case c.Sign() < 0:
			text.WriteByte('-')
		case text.Len() > 0:
			text.WriteByte('+')
		}
		switch size := format(near(c.Abs(), 0)); {
		case names[i] != "" && size == "1":
		case names[i] != "" && strings.ContainsAny(size, "/e"):
			text.WriteString(size + "*")
		default:
			text.WriteString(size)
		}
		text.WriteString(names[i])
	}
	return cmp.Or(text.String(), "0")
}
