package network

import (
	"context"
	"math"
	"slices"

	"github.com/minwidth/minwidth/expr"
)

// Rank says whether matrices have full rank.
type Rank int

// The answers. The first two are proved.
const (
	RankFull Rank = iota
	RankDeficient
	RankUnknown // irrational entries hide the answer, or the context ended
)

// FullRank decides whether every weight matrix has full rank.
func (n *Network) FullRank(ctx context.Context) Rank {
	answer := RankFull
	for i := range n.Layers {
		switch n.Layers[i].FullRank(ctx) {
		case RankDeficient:
			return RankDeficient
		case RankUnknown:
			if answer = RankUnknown; ctx.Err() != nil {
				return answer
			}
		case RankFull:
		}
	}
	return answer
}

// FullRank decides whether the rank of the weight matrix is the smaller of its
// two sizes. For rational weights only the end of ctx leaves that unknown.
func (l *Layer) FullRank(ctx context.Context) Rank {
	if diagonal, ok := l.Diagonal(); ok && !slices.ContainsFunc(diagonal, mayBeZero) {
		return RankFull
	}
	// The rank is full if the rows are independent, or if the columns are. A square
	// matrix offers both, and a dependence may involve far fewer of one kind.
	var sides []matrix
	if l.Outputs <= l.Inputs {
		sides = append(sides, l.rows())
	}
	if l.Outputs >= l.Inputs {
		sides = append(sides, matrix(l.rows()).transposed())
	}
	var suspects []matrix
	for _, m := range sides {
		if m.usedColumns() < len(m) {
			return RankDeficient
		}
		rational := slices.DeleteFunc(slices.Clone(m), hasIrrational)
		suspect := dependentModuloPrime(ctx, rational)
		switch {
		case ctx.Err() != nil:
			return RankUnknown
		case suspect != nil:
			suspects = append(suspects, suspect)
		case len(rational) == len(m):
			return RankFull
		}
	}
	slices.SortFunc(suspects, func(a, b matrix) int { return len(a) - len(b) })
	if len(suspects) > 0 && independentExactly(ctx, suspects[0]) == RankDeficient {
		return RankDeficient
	}
	// For a rational matrix, this is reached only if the prime divides a minor.
	if slices.ContainsFunc(sides[0], hasIrrational) {
		return independentByIntervals(ctx, sides[0])
	}
	return independentExactly(ctx, sides[0])
}

func mayBeZero(c expr.Const) bool {
	mid, rad := c.Float64()
	return math.Abs(mid) <= rad
}

// matrix is a list of rows.
type matrix [][]expr.Const

func (m matrix) transposed() matrix {
	columns := make(matrix, len(m[0]))
	for j := range columns {
		columns[j] = make([]expr.Const, len(m))
		for i, row := range m {
			columns[j][i] = row[j]
		}
	}
	return columns
}

// usedColumns counts the columns that may not be zero, which bounds the rank.
func (m matrix) usedColumns() int {
	count := 0
	for j := range m[0] {
		if slices.ContainsFunc(m, func(row []expr.Const) bool { return !row[j].IsZero() }) {
			count++
		}
	}
	return count
}

func hasIrrational(row []expr.Const) bool {
	return slices.ContainsFunc(row, func(c expr.Const) bool { return !c.IsRational() })
}
