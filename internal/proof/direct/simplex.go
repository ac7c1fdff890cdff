package direct

import (
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/number"
)

// tableau is a linear program in rationals, in dictionary form. Every variable is at least 0. Each
// row gives a basic variable as an affine form in the others, which are 0 at the present vertex.
type tableau struct {
	rows []form
	// basic names the variable of each row, and free that of each column past the constant.
	basic, free []int
	budget      *budget
}

// pivot exchanges a row's variable with a column's, in the rows and in the objective.
func (t *tableau) pivot(row, column int, objective form) {
	r := t.rows[row]
	factor := new(big.Rat).Inv(r[column])
	r[column] = big.NewRat(-1, 1)
	r = t.budget.scaled(r, factor.Neg(factor))
	t.rows[row] = r
	t.basic[row], t.free[column-1] = t.free[column-1], t.basic[row]
	substitute := func(f form) {
		weight := f[column]
		f[column] = new(big.Rat)
		copy(f, t.budget.plus(f, weight, r))
	}
	for i := range t.rows {
		if i != row {
			substitute(t.rows[i])
		}
	}
	substitute(objective)
}

// climb moves from a feasible vertex to one where the objective is greatest, and leaves that value as
// the objective's constant. Bland's rule, always the variable of least name, keeps it from cycling.
// It reports false if the budget runs out or the objective is unbounded.
func (t *tableau) climb(objective form) bool {
	for t.budget.Err() == nil {
		column := -1
		for j := 1; j < len(objective); j++ {
			if objective[j].Sign() > 0 && (column < 0 || t.free[j-1] < t.free[column-1]) {
				column = j
			}
		}
		if column < 0 {
			return true
		}
		row, least := -1, new(big.Rat)
		for i, r := range t.rows {
			if r[column].Sign() >= 0 {
				continue
			}
			step := new(big.Rat).Quo(r[0], r[column])
			order := step.Neg(step).Cmp(least)
			if row < 0 || order < 0 || order == 0 && t.basic[i] < t.basic[row] {
				row, least = i, step
			}
		}
		if row < 0 {
			return false
		}
		t.pivot(row, column, objective)
	}
	return false
}

// maximin returns the greatest, over the points of [0,1]ⁿ at which every wall is at least 0, of the
// least of one or more forms, and a point that attains it. Start must be one of those points. The
// result is nil if the budget runs out.
func (b *budget) maximin(forms, walls []form, start []*big.Rat) (value *big.Rat, point []*big.Rat) {
	// The variables are p and q, with t = start + p - q, and the gain g over the value at start. So
	// the vertex at which all are 0 is feasible.
	n := len(start)
	t := &tableau{budget: b}
	add := func(f form, less *big.Rat, gain int64) {
		row := slices.Concat(f, b.scaled(f[1:], big.NewRat(-1, 1)), form{big.NewRat(gain, 1)})
		row[0] = new(big.Rat).Sub(b.at(f, start), less)
		t.rows, t.basic = append(t.rows, row), append(t.basic, 2*n+1+len(t.rows))
	}
	for v := range 2*n + 1 {
		t.free = append(t.free, v)
	}
	for v := range n {
		coordinate := constantForm(new(big.Rat), n)
		coordinate[1+v] = big.NewRat(1, 1)
		add(coordinate, new(big.Rat), 0)
		add(b.plus(constantForm(big.NewRat(1, 1), n), big.NewRat(-1, 1), coordinate), new(big.Rat), 0)
	}
	for _, wall := range walls {
		add(wall, new(big.Rat), 0)
	}
	value = b.at(forms[0], start)
	for _, f := range forms[1:] {
		value = number.Min(value, b.at(f, start))
	}
	for _, f := range forms {
		add(f, value, -1)
	}
	objective := constantForm(value, 2*n+1)
	objective[2*n+1] = big.NewRat(1, 1)
	if !t.climb(objective) {
		return nil, nil
	}
	point = slices.Clone(start)
	for i, v := range t.basic {
		if v < n {
			point[v] = new(big.Rat).Add(point[v], t.rows[i][0])
		} else if v < 2*n {
			point[v-n] = new(big.Rat).Sub(point[v-n], t.rows[i][0])
		}
	}
	return objective[0], point
}
