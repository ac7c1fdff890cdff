package taylor

import "slices"

// How the branches of a graph keep their correlation.
//
// Every entry of every step has a symbol of its own, numbered in the order of the steps, on which
// its fresh coefficient stands. A vector lists the symbols of its rows, so two vectors can be brought
// to common rows wherever their branches meet.

// anonymous marks a vector whose fresh parts are mere bounds, which never become symbols.
const anonymous = -1

// twinVector describes one step on the cells.
type twinVector[T any] struct {
	// y is the network's values, and the twin's are y + shared + own. The symbols of shared are
	// those of y, and the float32 twin has no such part. Those of own only have the same numbers.
	y, shared, own form[T]
	// symbols increases, and has one for each row past the constant.
	symbols    []int
	firstFresh int
	// Plain intervals for the two networks' values. They are exact for one neuron, and keep the forms
	// from outgrowing the functions' ranges. They are lost where a value may be undefined, or may have
	// overflowed in float32.
	values, twinValues ball[T]
	merging[T]
}

func (v *twinVector[T]) forms() [3]*form[T] { return [3]*form[T]{&v.y, &v.own, &v.shared} }

// layers lists the fields that have one value for each neuron, apart from the forms.
func (v *twinVector[T]) layers() [6]*[]T {
	return [6]*[]T{&v.values.mid, &v.values.rad, &v.twinValues.mid, &v.twinValues.rad, &v.terms, &v.enlargedSums}
}

// store moves a step's vector out of the arena, and lets go of the operands that are done with.
func (t *Twin[T]) store(index int, v twinVector[T]) {
	m, step := t.machine, &t.steps[index]
	if t.single != nil && step.kind != gatherOp {
		v.twinValues.rad = m.pick(m.magnitude(v.twinValues), t.single.limit, v.twinValues.rad, m.lost)
	}
	var held *twinVector[T]
	if last := len(t.spare) - 1; last >= 0 {
		held, t.spare = t.spare[last], t.spare[:last]
	} else {
		held = new(twinVector[T])
	}
	for k, f := range held.forms() {
		f.rows, f.fresh = m.hold(f.rows, v.forms()[k].rows), m.hold(f.fresh, v.forms()[k].fresh)
	}
	for k, layer := range held.layers() {
		*layer = m.hold(*layer, *v.layers()[k])
	}
	held.symbols, held.firstFresh = append(held.symbols[:0], v.symbols...), step.firstFresh
	t.vectors[index] = held
	for _, operand := range step.operands {
		if t.steps[operand].lastUse == index {
			t.discard(operand)
		}
	}
}

func (t *Twin[T]) discard(index int) {
	if v := t.vectors[index]; v != nil {
		t.vectors[index], t.spare = nil, append(t.spare, v)
	}
}

// symbolsKept lists those of a layer. The list lasts until the next one is made.
func (t *Twin[T]) symbolsKept(x *twinVector[T], kept selection) []int {
	list := append(t.symbols[:0], x.symbols[:kept.first]...)
	list = append(list, x.symbols[len(x.symbols)-kept.newest:]...)
	for i := range kept.fresh {
		list = append(list, x.firstFresh+i)
	}
	t.symbols = list
	return list
}

// symbolsOf is like symbolsKept, for a vector that is made of slices.
func (t *Twin[T]) symbolsOf(parts []slice, keep memory) []int {
	list, seen := t.symbols[:0], map[int]bool{}
	for _, part := range parts {
		source := t.vectors[part.step]
		if !seen[part.step] {
			list, seen[part.step] = append(list, source.symbols...), true
		}
		for i := 0; source.firstFresh != anonymous && i < part.count; i++ {
			list = append(list, source.firstFresh+part.from+i)
		}
	}
	slices.Sort(list)
	list = slices.Compact(list)
	kept := keep.selection(len(list), 0)
	t.symbols = slices.Delete(list, kept.first, len(list)-kept.newest)
	return t.symbols
}

// aligned returns a step's first operands on common symbols, with anonymous fresh parts.
func (t *Twin[T]) aligned(s sheet[T], step *twinStep[T], operands int) []twinVector[T] {
	wholes := make([]slice, operands)
	for k := range wholes {
		wholes[k] = slice{step: step.operands[k], count: step.size}
	}
	symbols, vectors := t.symbolsOf(wholes, step.keep), make([]twinVector[T], operands)
	for k := range vectors {
		if k > 0 && wholes[k] == wholes[k-1] {
			vectors[k] = vectors[k-1]
		} else {
			vectors[k] = t.gathered(s, wholes[k:k+1], step.size, symbols)
		}
	}
	return vectors
}

// gathered copies slices into one vector with the given symbols. Its fresh parts bound the others.
func (t *Twin[T]) gathered(s sheet[T], parts []slice, size int, symbols []int) twinVector[T] {
	v := twinVector[T]{symbols: symbols, firstFresh: anonymous}
	for k, layer := range v.layers() {
		for _, part := range parts {
			if source := *t.vectors[part.step].layers()[k]; len(source) > 0 {
				if *layer == nil {
					*layer = s.zeros(size)
				}
				s.move(*layer, part.to, source, part.from, part.count)
			}
		}
	}
	forms := v.forms()
	for k, f := range forms[:t.forms()] {
		n := s.span(size)
		*f = form[T]{s.copyTo(s.take((1+len(symbols))*n), s.zero), s.zeros(size)}
		for _, part := range parts {
			before, source := s.mark(), t.vectors[part.step]
			s.copyForm(*f, symbols, *source.forms()[k], source, part)
			s.release(before)
		}
	}
	return v
}

// forms counts those of a vector that are in use.
func (t *Twin[T]) forms() int {
	if t.single != nil {
		return 2
	}
	return 3
}

// copyForm copies a slice of f, which belongs to source.
func (s sheet[T]) copyForm(dst form[T], symbols []int, f form[T], source *twinVector[T], part slice) {
	in, out := len(f.fresh), len(dst.fresh)
	s.move(dst.rows, part.to, f.rows, part.from, part.count)
	forgotten, place := s.zeros(part.count), 0
	for i, symbol := range source.symbols {
		for place < len(symbols) && symbols[place] < symbol {
			place++
		}
		if term := row(f.rows, 1+i, in); place < len(symbols) && symbols[place] == symbol {
			s.move(row(dst.rows, 1+place, out), part.to, term, part.from, part.count)
		} else {
			s.arithmetic.AbsMulAddUp(forgotten, s.part(term, part.from, part.count), s.one, forgotten)
		}
	}
	unlisted := s.zeros(part.count)
	for i := range part.count {
		place, listed := slices.BinarySearch(symbols, source.firstFresh+part.from+i)
		if listed && source.firstFresh != anonymous {
			s.move(row(dst.rows, 1+place, out), part.to+i, f.fresh, part.from+i, 1)
		} else {
			s.move(unlisted, i, f.fresh, part.from+i, 1)
		}
	}
	s.move(dst.fresh, part.to, s.mulAddUp(unlisted, s.one, forgotten), 0, part.count)
}
