package taylor

// The rounding errors of float32 on a batch of cells. float32.go has their constants and their proof.

// singleModel is a [Runtime] with its constants.
type singleModel[T any] struct {
	Runtime
	// unit is v and rounding a little more, floor covers an underflow, and limit surely does not overflow.
	unit, rounding, floor, limit []T
}

// merging has the sizes that matter if a runtime merges some sums into the layer that reads them.
// Both are empty for other vectors.
type merging[T any] struct {
	// terms bounds Σ|terms| for each sum, and enlargedSums whatever arises in a merged layer.
	terms, enlargedSums []T
}

// sumNoise bounds the error of a layer's sums, given a bound z on their exact values.
func (t *Twin[T]) sumNoise(s sheet[T], layer *twinLayer[T], x *twinVector[T], z []T) (noise []T, sizes merging[T]) {
	l := layer.single
	if l == nil {
		return s.pick(z, layer.reach, s.zero, s.lost), sizes
	}
	each := func(values []T) []T { return s.perNeuron(values, l.products.rows) }
	y := s.magnitude(x.twinValues)
	if l.folds {
		y = s.max(y, x.terms)
	}
	total := s.addUp(s.multiplyUp(layer.weights.magnitude, y), each(l.bias))
	additions := s.mulAddUp(s.addUp(total, z), each(l.partial), s.mulUp(z, each(l.last)))
	if t.single.Literal && t.single.InOrder {
		additions = s.tighter(s.mulUp(s.partialSums(layer, x.twinValues, total), t.single.rounding), additions)
	}
	noise = s.addUp(s.multiplyUp(l.products, y), each(l.fixed))
	noise = s.mulUp(s.addUp(noise, additions), each(l.pad))
	noise = s.pick(s.addUp(total, noise), layer.reach, noise, s.lost)
	if l.collect.layout != nil {
		all := s.multiplyUp(l.spread, s.multiplyUp(l.collect, s.magnitude(x.twinValues)))
		noise = s.pick(all, all, noise, s.lost)
	}
	if l.enlarged.layout == nil {
		return noise, sizes
	}

	// A runtime that moves scalings past a matrix, or multiplies them into it, meets numbers that
	// the layers never show. With every input and factor raised to at least 1, the sums bound all
	// of those numbers, and also how much an underflow among them can grow.
	if y = s.max(y, s.one); l.merges {
		y = s.max(y, x.enlargedSums)
	}
	enlarged := s.multiplyUp(l.enlarged, y)
	if l.merges {
		noise = s.pick(enlarged, t.single.limit, s.mulAddUp(enlarged, t.single.floor, noise), s.lost)
	}
	return noise, merging[T]{total, enlarged}
}

// partialSums bounds the sum of the sizes of a layer's partial sums, from the bias on. It is lost
// for a sparse or a huge matrix.
func (s sheet[T]) partialSums(l *twinLayer[T], x ball[T], total []T) []T {
	w, n := l.weights, len(total)
	if !w.mid.isDense() || w.mid.cols*n > mostCoefficients {
		return s.lost
	}
	mid, rad := s.take(w.mid.cols*n), s.take(w.mid.cols*n)
	s.columns(mid, w.mid, x.mid)
	s.columns(rad, w.magnitude, x.rad)
	s.arithmetic.Add(mid[:n], mid[:n], s.perNeuron(l.bias.mid, w.mid.rows))
	for j := 1; j < w.mid.cols; j++ {
		s.arithmetic.Add(row(mid, j, n), row(mid, j, n), row(mid, j-1, n))
		s.arithmetic.Add(row(rad, j, n), row(rad, j, n), row(rad, j-1, n))
	}
	// Each of those k ≤ 2^22 sums is off by at most γ(k+3)·total, with 53 bits or more.
	return s.mulAddUp(total, s.fraction(1, 256).mid, s.addUp(s.sumUp(mid, n), s.sumUp(rad, n)))
}

// kernelNoise is what a fused kernel adds to the error of a layer's function.
func (t *Twin[T]) kernelNoise(s sheet[T], l *twinLayer[T], z, values ball[T]) []T {
	noise := s.mulUp(s.fraction(l.kernel.absolute, 1).mid, t.single.unit)
	if !l.kernel.shifted {
		return noise
	}
	// An error e ≤ 1 in the argument moves exp by at most 2e of itself. One is larger only where
	// the shifted exp underflows.
	neurons, size := l.weights.mid.rows, s.magnitude(values)
	shift := s.subUp(s.overNeurons(s.upper(z), neurons), s.lower(z))
	roundings := s.mulAddUp(shift, s.fraction(2, 1).mid, s.fraction(softmaxRoundings, 1).mid)
	noise = s.mulAddUp(s.mulUp(roundings, t.single.unit), size, noise)
	return s.mulAddUp(s.overNeurons(size, neurons), t.single.floor, noise)
}

// productNoise bounds the error of a product that is exactly within values.
func (t *Twin[T]) productNoise(s sheet[T], step *twinStep[T], values ball[T]) []T {
	units := func(n int) []T { return s.mulUp(s.fraction(n, 1).mid, t.single.rounding) }
	// A power that is computed as the inverse of a subnormal number overflows sooner.
	size := s.magnitude(values)
	noise := s.pick(size, s.mul(t.single.limit, s.quarter), s.mulAddUp(size, units(step.roundings), t.single.floor), s.lost)
	if step.varianceRoundings == 0 {
		return noise
	}
	x := s.magnitude(t.vectors[step.operands[2]].twinValues)
	square := s.mulUp(x, x)
	noise = s.mulAddUp(square, units(step.varianceRoundings), noise)
	// The kernel adds up those squares, and there are fewer of them than roundings.
	return s.pick(s.mulUp(square, s.fraction(step.varianceRoundings, 1).mid), t.single.limit, noise, s.lost)
}
