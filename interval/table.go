package interval

import (
	"math/big"
	"sync"
	"sync/atomic"
)

// Exp and Log both split off a product of three factors 1 + j·2^-8, 1 + j·2^-16 and
// 1 + j·2^-24, with each j in 0..256. The product fits one word, and its logarithm is a
// sum of three table entries.
const (
	levels      = 3
	levelBits   = 8
	lastIndex   = 1 << levelBits
	reducedBits = levels * levelBits                    // what is left is about 2^-reducedBits
	factorBits  = levelBits * levels * (levels + 1) / 2 // fraction bits of the product

	// constantError bounds the error of π and of each logarithm, in units.
	constantError = 2
)

// table holds the constants with w fraction bits. Each is computed on first use and
// never changed, so goroutines share them.
type table struct {
	w            int
	one          *big.Int
	logs         [levels][lastIndex + 1]atomic.Pointer[big.Int]
	pi           func() *big.Int
	expm1, log1p polynomial
}

var tables sync.Map // from w/64 to *table

// tableFor returns the table for results of prec bits.
func tableFor(prec uint) *table {
	w := fractionBits(prec)
	found, ok := tables.Load(w / 64)
	if !ok {
		found, _ = tables.LoadOrStore(w/64, &table{
			w:     w,
			one:   new(big.Int).Lsh(big.NewInt(1), uint(w)),
			pi:    sync.OnceValue(func() *big.Int { return machinPi(w) }),
			expm1: expm1Polynomial(w),
			log1p: log1pPolynomial(w),
		})
	}
	return found.(*table)
}

// log returns log(1 + j·2^(-8(level+1))).
func (t *table) log(level, j int) *big.Int {
	slot := &t.logs[level][j]
	entry := slot.Load()
	if entry == nil {
		entry = logRatio(int64(j), 1<<(levelBits*(level+1)), t.w)
		slot.Store(entry)
	}
	return entry
}

func (t *table) ln2() *big.Int { return t.log(0, lastIndex) }

// splitOff picks a product q·2^-factorBits near guess, which should be in [1,2], subtracts
// its logarithm from x with an error below levels·constantError units, and returns q.
// Whatever the guess, the product is in [1,3).
func (t *table) splitOff(x *big.Int, guess float64) (q uint64) {
	q = 1
	for level := range levels {
		unit := 1 << (levelBits * (level + 1))
		j := max(0, min(int((guess-1)*float64(unit)), lastIndex))
		guess *= float64(unit) / float64(unit+j)
		q *= uint64(unit + j)
		x.Sub(x, t.log(level, j))
	}
	return q
}
