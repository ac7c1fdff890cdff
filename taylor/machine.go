package taylor

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
)

// machine lets formulas be written as expressions: each operation returns a new vector
// from the arena. Vectors of one block are constants, and repeat.
type machine[T any] struct {
	arithmetic Arithmetic[T]
	basis      *basis
	block      int

	lanes        arena[T]
	lists        arena[[]T]
	balls        arena[ball[T]]
	spans        arena[span[T]]
	approximants arena[approximant[T]]

	zero, one, minusOne, half, quarter []T
	// unit is u, tiny is 2^Floor, huge its reciprocal and rootTiny about its square root.
	unit, tiny, huge, rootTiny []T
	// wide is a radius whose powers can make tiny matter.
	wide      []T
	lost      []T
	rectifier *hinge[T]
	// fitsKnees is as [ParabolasName] says.
	fitsKnees bool

	gammas            [][]T
	fractions         map[[2]int64]ball[T]
	constants         map[string]ball[T]
	inverseFactorials []ball[T]
	chebyshevs        map[int]chebyshevTable[T]
	tanhTables        map[[2]int]*tanhTable[T]
	cornerTables      [MaxOrder + 1]*cornerTable[T]
	sharings          map[[2]int][]T
	images            map[string]imager[T]
	ones, noughts     []T
	// found and wins are lists of lanes, kept for their memory.
	found, wins []int32
	latest      struct {
		source   activation.Activation
		function function[T]
	}
}

func newMachine[T any](arithmetic Arithmetic[T], variables, order int) *machine[T] {
	m := &machine[T]{
		arithmetic: arithmetic,
		basis:      newBasis(variables, order),
		block:      arithmetic.Block(),
		fractions:  map[[2]int64]ball[T]{},
		constants:  map[string]ball[T]{},
		images:     map[string]imager[T]{},
		sharings:   map[[2]int][]T{},
		tanhTables: map[[2]int]*tanhTable[T]{},
		chebyshevs: map[int]chebyshevTable[T]{},
	}
	floor := arithmetic.Floor()
	m.zero, m.one, m.half, m.quarter = m.dyadic(0, 0), m.dyadic(1, 0), m.dyadic(1, -1), m.dyadic(1, -2)
	m.minusOne = m.dyadic(-1, 0)
	m.unit = m.dyadic(1, -int(arithmetic.Precision()))
	m.tiny, m.huge, m.rootTiny = m.dyadic(1, floor), m.dyadic(1, -floor), m.dyadic(1, floor/2)
	m.wide = m.dyadic(1, -floor/(2*MaxOrder))
	m.lost = make([]T, m.block)
	arithmetic.Div(m.lost, m.zero, m.zero)
	m.rectifier = m.newHinge(m.point(m.zero), m.point(m.one))
	return m
}

func (m *machine[T]) take(n int) []T           { return m.lanes.take(n) }
func (m *machine[T]) list(n int) [][]T         { return m.lists.take(n) }
func (m *machine[T]) ballList(n int) []ball[T] { return m.balls.take(n) }

// mark is a state of the arenas.
type mark struct{ lanes, lists, balls, spans, approximants position }

func (m *machine[T]) mark() mark {
	return mark{m.lanes.position, m.lists.position, m.balls.position, m.spans.position, m.approximants.position}
}

// release frees every vector made since the mark.
func (m *machine[T]) release(to mark) {
	m.lanes.position, m.lists.position, m.balls.position = to.lanes, to.lists, to.balls
	m.spans.position, m.approximants.position = to.spans, to.approximants
}

// dyadic returns the lasting constant n·2^exponent, exact for |n| < 2^53.
func (m *machine[T]) dyadic(n int64, exponent int) []T {
	x := new(big.Float).SetInt64(n)
	v := make([]T, m.block)
	m.arithmetic.SetBig(&v[0], x.SetMantExp(x, exponent))
	return m.repeatFirst(v)
}

func (m *machine[T]) repeatFirst(v []T) []T {
	for i := 1; i < len(v); i++ {
		m.arithmetic.Set(&v[i], &v[0])
	}
	return v
}

// gamma is (k+1)u, which bounds γ(k) = ku/(1-ku) while k(k+1)u ≤ 1. With 53 bits that allows
// k up to 9e7, beyond the limits on a network's weights and a domain's sides.
func (m *machine[T]) gamma(k int) []T {
	if k >= len(m.gammas) {
		m.gammas = append(m.gammas, make([][]T, k+1-len(m.gammas))...)
	}
	if m.gammas[k] == nil {
		m.gammas[k] = m.dyadic(int64(k+1), -int(m.arithmetic.Precision()))
	}
	return m.gammas[k]
}

// enclose returns a lasting ball round c.
func (m *machine[T]) enclose(c expr.Const) ball[T] {
	both := make([]T, 2*m.block)
	b := ball[T]{both[:m.block], both[m.block:]}
	m.arithmetic.Constant(&b.mid[0], &b.rad[0], c)
	m.repeatFirst(b.mid)
	m.repeatFirst(b.rad)
	return b
}

func (m *machine[T]) fraction(p, q int) ball[T] {
	key := [2]int64{int64(p), int64(q)}
	b, ok := m.fractions[key]
	if !ok {
		b = m.enclose(expr.FromRat(big.NewRat(key[0], key[1])))
		m.fractions[key] = b
	}
	return b
}

// constant encloses a constant expression that is written in this package.
func (m *machine[T]) constant(text string) ball[T] {
	b, ok := m.constants[text]
	if !ok {
		c, err := expr.ParseConst(text)
		if err != nil {
			panic(err)
		}
		b = m.enclose(c)
		m.constants[text] = b
	}
	return b
}

// allOnes returns n ones, for any n.
func (m *machine[T]) allOnes(n int) []T {
	if len(m.ones) < n {
		m.ones = make([]T, m.padded(n))
		m.arithmetic.Copy(m.ones, m.one)
	}
	return m.ones[:n]
}

// allZeros returns whole blocks of zeros, which must not be changed.
func (m *machine[T]) allZeros(n int) []T {
	if len(m.noughts) < n {
		m.noughts = m.copyTo(make([]T, n), m.zero)
	}
	return m.noughts[:n]
}

// padded rounds n up to whole blocks.
func (m *machine[T]) padded(n int) int { return (n + m.block - 1) / m.block * m.block }

// copyTo copies a, repeating it if need be, and returns dst.
func (m *machine[T]) copyTo(dst, a []T) []T {
	m.arithmetic.Copy(dst, a)
	return dst
}

// lasting copies a out of the arena.
func (m *machine[T]) lasting(a []T) []T { return m.copyTo(make([]T, len(a)), a) }

func (m *machine[T]) lastingBall(a ball[T]) ball[T] {
	return ball[T]{m.lasting(a.mid), m.lasting(a.rad)}
}

// full returns a with the given number of lanes.
func (m *machine[T]) full(a []T, lanes int) []T {
	if len(a) == lanes {
		return a
	}
	return m.copyTo(m.take(lanes), a)
}

// row returns row i of a matrix whose rows have the given number of lanes.
func row[T any](matrix []T, i, lanes int) []T { return matrix[i*lanes : (i+1)*lanes] }
