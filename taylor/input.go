package taylor

// Cells are boxes in coordinates that map each side of the whole box onto [-1,1]. Both
// slices have a row of Lanes lanes for each variable, that is, each side that is not flat.
// A nil Radius makes the cells points.
type Cells[T any] struct {
	Lanes          int
	Center, Radius []T
}

// inputs models the coordinates on some cells: input i is center[i] + half[i]·t ± rem[i],
// where t is its own variable. Each slice has a row for each input.
type inputs[T any] struct {
	lanes             int
	center, half, rem []T
}

func (e *Encloser[T]) inputs(cells Cells[T]) inputs[T] {
	m, lanes := e.machine, cells.Lanes
	spread := func(b ball[T]) ball[T] {
		n := e.box.inputs
		return ball[T]{m.spread(b.mid[:n], lanes), m.spread(b.rad[:n], lanes)}
	}
	// Flat sides take no variable, and get zero rows.
	byInput := func(rows []T) ball[T] {
		if len(rows) == e.box.inputs*lanes {
			return m.point(rows)
		}
		all := m.copyTo(m.take(e.box.inputs*lanes), m.zero)
		for v, input := range e.box.varying[:len(rows)/lanes] {
			m.copyTo(row(all, input, lanes), row(rows, v, lanes))
		}
		return m.point(all)
	}
	radius := spread(e.box.radius)
	center := m.ballAdd(m.ballMul(byInput(cells.Center), radius), spread(e.box.center))
	half := m.ballMul(byInput(cells.Radius), radius)
	return inputs[T]{lanes, center.mid, half.mid, m.addUp(center.rad, half.rad)}
}
