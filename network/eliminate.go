package network

import (
	"context"
	"iter"
	"math"
	"math/big"
	"slices"
	"sync"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/interval"
)

// pivot is a reduced row, with a column in which it is not zero and all later
// reduced rows are.
type pivot[T any] struct {
	row    []T
	column int
}

// elimination is Gaussian elimination, one row at a time, in some arithmetic.
type elimination[T any] struct {
	load   func(i int) []T
	reduce func(row []T, pivots []pivot[T]) // clears the last pivot's column in row
	choose func(row []T) int                // a column that is certainly not zero, or -1
}

// run proves that many rows independent, or returns the first reduced row that
// has no pivot.
func (e elimination[T]) run(ctx context.Context, rows int) (Rank, []T) {
	var pivots []pivot[T]
	for i := range rows {
		row := e.load(i)
		for j := range pivots {
			if ctx.Err() != nil {
				return RankUnknown, nil
			}
			e.reduce(row, pivots[:j+1])
		}
		column := e.choose(row)
		if column < 0 {
			return RankDeficient, row
		}
		pivots = append(pivots, pivot[T]{row, column})
	}
	return RankFull, nil
}

// prime is small enough that a residue plus lazySteps products of two fits a uint64, so that
// the inner loop of the elimination need not divide.
const (
	prime     = 1<<26 - 5
	lazySteps = 1 << 11
)

// dependentModuloPrime returns some of the rational rows m that are dependent
// modulo the prime. If there are none, and ctx has not ended, then m is
// independent over the rationals too: a minor that is not 0 modulo a prime is not 0.
func dependentModuloPrime(ctx context.Context, m matrix) matrix {
	modulus := big.NewInt(prime)
	var inverses []uint64 // of the pivots
	_, stuck := elimination[uint64]{
		// Each row is followed by its coefficients as a combination of the rows of m.
		load: func(i int) []uint64 {
			row := make([]uint64, len(m[i])+i+1)
			setResidues(row, m[i])
			row[len(row)-1] = 1
			return row
		},
		reduce: func(row []uint64, pivots []pivot[uint64]) {
			p := pivots[len(pivots)-1]
			if len(pivots)%lazySteps == 0 {
				reduceModulo(row)
			}
			if entry := row[p.column] % prime; entry != 0 {
				addMultiple(row[p.column:], p.row[p.column:], (prime-entry)*inverses[len(pivots)-1]%prime)
			}
		},
		choose: func(row []uint64) int {
			reduceModulo(row)
			column := slices.IndexFunc(row[:len(m[0])], func(x uint64) bool { return x != 0 })
			if column >= 0 {
				x := new(big.Int).SetUint64(row[column])
				inverses = append(inverses, x.ModInverse(x, modulus).Uint64())
			}
			return column
		},
	}.run(ctx, len(m))
	var dependent matrix
	if stuck != nil {
		for i, coefficient := range stuck[len(m[0]):] {
			if coefficient != 0 {
				dependent = append(dependent, m[i])
			}
		}
	}
	return dependent
}

func reduceModulo(row []uint64) {
	for k := range row {
		row[k] %= prime
	}
}

// addMultiple adds factor times other to the start of row.
func addMultiple(row, other []uint64, factor uint64) {
	for len(other) >= 4 && len(row) >= 4 {
		row[0] += factor * other[0]
		row[1] += factor * other[1]
		row[2] += factor * other[2]
		row[3] += factor * other[3]
		row, other = row[4:], other[4:]
	}
	for k, x := range other {
		row[k] += factor * x
	}
}

// setResidues stores the residues of an integer multiple of a rational row.
func setResidues(residues []uint64, row []expr.Const) {
	if !slices.ContainsFunc(row, func(c expr.Const) bool { return !isFloat64(c) }) {
		// Every float64 is an integer times 2^-1074.
		powers := powersOfTwo()
		for k, c := range row {
			x, _ := c.Float64()
			bits := math.Float64bits(math.Abs(x))
			shift := max(bits>>52, 1) - 1
			if residues[k] = (bits - shift<<52) % prime * powers[shift] % prime; x < 0 {
				residues[k] = (prime - residues[k]) % prime
			}
		}
		return
	}
	modulus, k := big.NewInt(prime), 0
	for n := range integerMultiple(row) {
		residues[k] = n.Mod(n, modulus).Uint64()
		k++
	}
}

var powersOfTwo = sync.OnceValue(func() []uint64 {
	powers := []uint64{1}
	for k := range 2046 {
		powers = append(powers, 2*powers[k]%prime)
	}
	return powers
})

func isFloat64(c expr.Const) bool {
	_, rad := c.Float64()
	return rad == 0
}

// independentExactly uses Bareiss's elimination, in which every entry is a minor
// of the rational rows m, scaled to integers, and so every division is exact.
func independentExactly(ctx context.Context, m matrix) Rank {
	var factor, product big.Int
	rank, _ := elimination[*big.Int]{
		load: func(i int) []*big.Int { return slices.Collect(integerMultiple(m[i])) },
		reduce: func(row []*big.Int, pivots []pivot[*big.Int]) {
			p := pivots[len(pivots)-1]
			factor.Set(row[p.column])
			for k, x := range row {
				x.Mul(x, p.row[p.column]).Sub(x, product.Mul(&factor, p.row[k]))
				if len(pivots) > 1 {
					before := pivots[len(pivots)-2]
					x.Quo(x, before.row[before.column])
				}
			}
		},
		choose: func(row []*big.Int) int {
			return slices.IndexFunc(row, func(x *big.Int) bool { return x.Sign() != 0 })
		},
	}.run(ctx, len(m))
	return rank
}

// independentByIntervals can prove independence, but never dependence.
func independentByIntervals(ctx context.Context, m matrix) Rank {
	prec := uint(256 + 2*len(m)) // each step widens the entries by a bit or two
	factor, product := interval.New(prec), interval.New(prec)
	rank, _ := elimination[*interval.Interval]{
		load: func(i int) []*interval.Interval {
			row := make([]*interval.Interval, len(m[i]))
			for k, c := range m[i] {
				row[k] = c.Enclose(interval.New(prec))
			}
			return row
		},
		reduce: func(row []*interval.Interval, pivots []pivot[*interval.Interval]) {
			p := pivots[len(pivots)-1]
			if x := row[p.column]; x.IsPoint() && x.ContainsZero() {
				return
			}
			factor.Quo(row[p.column], p.row[p.column])
			for k, x := range row {
				x.Sub(x, product.Mul(factor, p.row[k]))
			}
			row[p.column].SetInt64(0)
		},
		choose: func(row []*interval.Interval) int {
			largest := slices.MaxFunc(row, func(x, y *interval.Interval) int { return x.Mig().Cmp(y.Mig()) })
			if largest.ContainsZero() {
				return -1
			}
			return slices.Index(row, largest)
		},
	}.run(ctx, len(m))
	if rank != RankFull {
		return RankUnknown
	}
	return RankFull
}

// integerMultiple yields a rational row times its least common denominator, an
// entry at a time, since a long row of big integers would take much memory.
func integerMultiple(row []expr.Const) iter.Seq[*big.Int] {
	common, t := big.NewInt(1), new(big.Int)
	for _, c := range row {
		r, _ := c.Rat()
		if d := r.Denom(); t.Rem(common, d).Sign() != 0 {
			common.Mul(common, t.Quo(d, t.GCD(nil, nil, t, d)))
		}
	}
	return func(yield func(*big.Int) bool) {
		for _, c := range row {
			r, _ := c.Rat()
			if !yield(new(big.Int).Mul(r.Num(), t.Quo(common, r.Denom()))) {
				return
			}
		}
	}
}
