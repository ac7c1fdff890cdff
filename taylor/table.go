package taylor

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/minwidth/minwidth/expr"
)

// table is an [expr.Table], rounded, with the part of it that is looked up.
type table[T any] struct {
	axes    [2]axis[T]
	entries ball[T]
	columns int
	part    int64
	// extremes has, for each part, a value below it and one above it on the whole grid.
	extremes [3][2]ball[T]
}

// mostCells is how many cells are visited along each argument, for a table of one or of two. Values that
// cross more are bounded by the extremes of the whole table, until the search has narrowed them.
var mostCells = [...]int32{1: 1024, 2: 32}

// axis is the grid of one argument. The second axis of a table with one argument has no lines.
type axis[T any] struct {
	lines, inverseWidths ball[T]
	// count is that of the lines, and around holds each strictly inside.
	count     int
	around    span[T]
	mostCells int32
}

func (m *machine[T]) newTable(exact *expr.Table) *table[T] {
	rounded := func(values []*big.Rat) ball[T] {
		constants := make([]expr.Const, len(values))
		for i, r := range values {
			constants[i] = expr.FromRat(r)
		}
		return m.encloseAll(constants)
	}
	t := &table[T]{entries: rounded(exact.Entries()), columns: exact.Columns()}
	between := func(low, high *big.Rat) [2]ball[T] {
		return [2]ball[T]{m.enclose(expr.FromRat(low)), m.enclose(expr.FromRat(high))}
	}
	least, greatest := exact.Extremes()
	t.extremes[expr.TableValue] = between(least, greatest)
	t.extremes[expr.TableSlopeB] = between(new(big.Rat), new(big.Rat))
	for k := range exact.Arguments() {
		a, grid := &t.axes[k], exact.Grid(k)
		a.mostCells = mostCells[exact.Arguments()]
		var inverses []*big.Rat
		for i, line := range grid {
			if i > 0 {
				width := new(big.Rat).Sub(line, grid[i-1])
				inverses = append(inverses, width.Inv(width))
			}
		}
		a.lines, a.inverseWidths = rounded(grid), rounded(inverses)
		a.count, a.around = len(grid), m.lastingSpan(m.spanOf(a.lines))
		steepest := new(big.Rat).Sub(greatest, least)
		steepest.Mul(steepest, slices.MaxFunc(inverses, (*big.Rat).Cmp))
		t.extremes[expr.TableSlopeA+int64(k)] = between(new(big.Rat).Neg(steepest), steepest)
	}
	return t
}

// crossing is the values of an argument in each lane, with the cells of its axis that they may touch.
type crossing[T any] struct {
	*axis[T]
	values      ball[T]
	ends        span[T]
	first, last []int32
	longest     int // the most cells in one lane
	// wide lists the lanes that cross too many cells, of which only the first is kept.
	wide []int
}

func (m *machine[T]) crossingOf(a *axis[T], values ball[T]) crossing[T] {
	c := crossing[T]{axis: a, values: values, ends: m.spanOf(values)}
	// An argument that is lost loses the result, whichever cells are taken.
	c.first = m.bisect(a.around.high, a.count, c.ends.low, false)
	c.last = m.bisect(a.around.low, a.count, c.ends.high, true)
	for lane := range c.first {
		if a.count > 0 && c.last[lane]-c.first[lane] >= a.mostCells {
			c.wide, c.last[lane] = append(c.wide, lane), c.first[lane]
		}
		c.longest = max(c.longest, int(c.last[lane]-c.first[lane])+1)
	}
	return c
}

// bisect finds a cell for each lane of x. It is the first cell or one whose start is at most x; or, for
// an upper end, the last cell or one whose end is at least x.
func (m *machine[T]) bisect(lines []T, count int, x []T, isUpperEnd bool) []int32 {
	lanes, probe := len(x), m.take(len(x))
	cells, inner := make([]int32, 2*lanes), int32(max(count-2, 0))
	cells, tried := cells[:lanes], cells[lanes:]
	// Steps count from the first cell, or back from the last.
	for step := int32(1) << bits.Len32(uint32(inner)) >> 1; step > 0; step >>= 1 {
		for lane, passed := range cells {
			if tried[lane] = min(passed+step, inner); isUpperEnd {
				tried[lane] = inner + 1 - tried[lane]
			}
		}
		m.arithmetic.Gather(probe, lines, tried, 0)
		low, high := probe, x
		if isUpperEnd {
			low, high = x, probe
		}
		m.found = m.arithmetic.Exceeding(m.found[:0], low, high)
		refused := m.found
		for lane := range cells {
			if len(refused) > 0 && int(refused[0]) == lane {
				refused = refused[1:]
			} else {
				cells[lane] = min(cells[lane]+step, inner)
			}
		}
	}
	for lane := 0; lane < lanes && isUpperEnd; lane++ {
		cells[lane] = inner - cells[lane]
	}
	return cells
}

// strip is the part of an argument's values that lies in one cell, in each lane.
type strip[T any] struct {
	cells []int32
	// share is how far through the cell the centre of the part is, and offset how far from the argument's.
	share, offset, inverseWidth ball[T]
	radius                      []T
	// weight is a hint: the part's share of the values, or 0 if the lane has had this cell before.
	weight []T
}

// picked returns the listed lanes of a ball, each counted from the given one.
func (m *machine[T]) picked(from ball[T], first int, lanes []int32) ball[T] {
	b := ball[T]{m.take(len(lanes)), m.take(len(lanes))}
	m.arithmetic.Gather(b.mid, from.mid[first:], lanes, 0)
	m.arithmetic.Gather(b.rad, from.rad[first:], lanes, 0)
	return b
}

// strips lists the cells that are crossed. A lane that runs out of cells repeats its last.
func (m *machine[T]) strips(c crossing[T]) []strip[T] {
	lanes, strips := len(c.first), make([]strip[T], c.longest)
	for k := range strips {
		s, zero := &strips[k], m.point(m.zero)
		*s = strip[T]{make([]int32, lanes), zero, zero, zero, m.zero, m.one}
		if c.count == 0 {
			break
		}
		for lane := range lanes {
			s.cells[lane] = min(c.first[lane]+int32(k), c.last[lane])
		}
		start, end := m.picked(c.lines, 0, s.cells), m.picked(c.lines, 1, s.cells)
		part := m.ballOf(m.confined(c.ends, span[T]{m.lower(start), m.upper(end)}))
		s.inverseWidth = m.picked(c.inverseWidths, 0, s.cells)
		s.share = m.ballMul(m.ballSub(m.point(part.mid), start), s.inverseWidth)
		s.offset, s.radius = m.ballSub(m.point(part.mid), m.point(c.values.mid)), part.rad
		s.weight = m.max(m.div(m.add(part.rad, m.tiny), m.add(c.values.rad, m.tiny)), m.unit)
		for lane := range lanes {
			if c.first[lane]+int32(k) > c.last[lane] {
				m.arithmetic.Set(&s.weight[lane], &m.zero[0])
			}
		}
	}
	return strips
}

// bilinear is value + byA·d + byB·e + twist·d·e, for steps d and e in the two arguments.
type bilinear[T any] struct{ value, byA, byB, twist ball[T] }

// patch expands the table, in the cell where two strips meet, about their centres.
func (m *machine[T]) patch(t *table[T], a, b strip[T]) bilinear[T] {
	m.found = m.found[:0]
	for lane, cell := range a.cells {
		m.found = append(m.found, cell*int32(t.columns)+b.cells[lane])
	}
	corner := func(i, j int) ball[T] { return m.picked(t.entries, i*t.columns+min(j, t.columns-1), m.found) }
	// line returns the value and the slope at the centre of a strip, given the values at its cell's ends.
	line := func(s strip[T], start, end ball[T]) (value, slope ball[T]) {
		rise := m.ballSub(end, start)
		return m.ballAdd(start, m.ballMul(rise, s.share)), m.ballMul(rise, s.inverseWidth)
	}
	near, nearSlope := line(b, corner(0, 0), corner(0, 1))
	far, farSlope := line(b, corner(1, 0), corner(1, 1))
	var p bilinear[T]
	p.value, p.byA = line(a, near, far)
	p.byB, p.twist = line(a, nearSlope, farSlope)
	switch zero := m.point(m.zero); t.part {
	case expr.TableSlopeA:
		return bilinear[T]{p.byA, zero, p.twist, zero}
	case expr.TableSlopeB:
		return bilinear[T]{p.byB, p.twist, zero, zero}
	}
	return p
}

// patches returns a way to visit the table's patches where the strips meet. What a visit makes is then
// freed. A few patches are worked out once for all visits.
func (m *machine[T]) patches(t *table[T], rows, columns []strip[T]) eachPatch[T] {
	const mostKept = 16
	var kept []bilinear[T]
	for k := 0; k < len(rows)*len(columns) && k < mostKept; k++ {
		kept = append(kept, m.patch(t, rows[k/len(columns)], columns[k%len(columns)]))
	}
	return func(visit func(p bilinear[T], a, b strip[T])) {
		for k := range len(rows) * len(columns) {
			before, a, b := m.mark(), rows[k/len(columns)], columns[k%len(columns)]
			if k < len(kept) {
				visit(kept[k], a, b)
			} else {
				visit(m.patch(t, a, b), a, b)
			}
			m.release(before)
		}
	}
}

type eachPatch[T any] func(visit func(p bilinear[T], a, b strip[T]))

// meanSlopes chooses the slopes and the twist of a bilinear form about the arguments' centres. Any are
// sound. The means over the cells are exact within one cell, and give a chord across a kink.
func (m *machine[T]) meanSlopes(each eachPatch[T], lanes int) (byA, byB, twist []T) {
	sum := func() []T { return m.copyTo(m.take(lanes), m.zero) }
	total, byA, byB, twist := sum(), sum(), sum(), sum()
	each(func(p bilinear[T], a, b strip[T]) {
		weight := m.mul(a.weight, b.weight)
		m.arithmetic.Add(total, total, weight)
		m.arithmetic.MulAdd(byA, weight, p.byA.mid, byA)
		m.arithmetic.MulAdd(byB, weight, p.byB.mid, byB)
		m.arithmetic.MulAdd(twist, weight, p.twist.mid, twist)
	})
	return m.div(byA, total), m.div(byB, total), m.div(twist, total)
}

// lookup models a table by one bilinear form q in its arguments, plus the range of table - q. In each
// cell that is bilinear too, and so is within |byA|·r + |byB|·s + |twist|·r·s of its value at the centre.
func (m *machine[T]) lookup(t *table[T], a, b Model[T]) traced[T] {
	c, lanes := m.newCalculator(a.lanes()), a.lanes()
	ofA, ofB := m.crossingOf(&t.axes[0], c.values(a)), m.crossingOf(&t.axes[1], c.values(b))
	rows, columns := m.strips(ofA), m.strips(ofB)
	each := m.patches(t, rows, columns)
	byA, byB, twist := m.meanSlopes(each, lanes)

	filled := func(x []T) []T { return m.copyTo(m.take(lanes), x) }
	low, high, faultA, faultB := filled(m.zero), filled(m.zero), filled(m.zero), filled(m.zero)
	first := true
	each(func(p bilinear[T], a, b strip[T]) {
		slopeA := m.ballAdd(m.ballMul(b.offset, m.point(twist)), m.point(byA))
		slopeB := m.ballAdd(m.ballMul(a.offset, m.point(twist)), m.point(byB))
		gap := m.ballSub(p.value, m.ballAdd(m.ballMul(a.offset, slopeA), m.ballMul(b.offset, m.point(byB))))
		alongA := m.mulUp(m.magnitude(m.ballSub(p.byA, slopeA)), a.radius)
		alongB := m.mulUp(m.magnitude(m.ballSub(p.byB, slopeB)), b.radius)
		across := m.mulUp(m.mulUp(m.magnitude(m.ballSub(p.twist, m.point(twist))), a.radius), b.radius)
		gap.rad = m.addUp(m.addUp(gap.rad, across), m.addUp(alongA, alongB))
		if first {
			m.copyTo(low, m.lower(gap))
			m.copyTo(high, m.upper(gap))
			first = false
		}
		m.arithmetic.Min(low, low, m.lower(gap))
		m.arithmetic.Max(high, high, m.upper(gap))
		m.arithmetic.Max(faultA, faultA, alongA)
		m.arithmetic.Max(faultB, faultB, alongB)
	})
	if wide := slices.Concat(ofA.wide, ofB.wide); len(wide) > 0 {
		least, greatest := m.lower(t.extremes[t.part][0]), m.upper(t.extremes[t.part][1])
		m.setLanes(wide, least, low)
		m.setLanes(wide, greatest, high)
		m.setLanes(wide, m.zero, byA, byB, twist, faultA, faultB)
		m.setLanes(ofA.wide, m.sub(greatest, least), faultA)
		m.setLanes(ofB.wide, m.sub(greatest, least), faultB)
	}
	rest := m.between(low, high)
	switch t.part {
	case expr.TableSlopeA:
		faultA = rest.rad
	case expr.TableSlopeB:
		faultB = rest.rad
	}
	c.accuse(faultA, a)
	c.accuse(faultB, b)

	d, e := m.centred(a), m.centred(b)
	y := m.plus(m.scaled(d, byA), m.constantModel(rest, lanes))
	if t.columns > 1 {
		y = m.plus(y, m.plus(m.scaled(e, byB), m.scaled(c.multiplied(d, e), twist)))
	}
	return c.finish(y)
}

// setLanes gives some lanes of each vector the first lane of a value.
func (m *machine[T]) setLanes(lanes []int, value []T, vectors ...[]T) {
	for _, vector := range vectors {
		for _, lane := range lanes {
			m.arithmetic.Set(&vector[lane], &value[0])
		}
	}
}

// centred is p less its constant term.
func (m *machine[T]) centred(p Model[T]) Model[T] {
	coef := m.copyTo(m.take(len(p.Coef)), p.Coef)
	m.copyTo(coef[:p.lanes()], m.zero)
	return Model[T]{p.Degree, coef, p.Rem}
}
