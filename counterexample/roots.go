package counterexample

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	scattered   = 2048 // samples among which a start finds its partner
	starts      = 768
	newtonSteps = 30
)

// roots yields distinct crossings, found by Newton's method from a fixed sequence of starts.
func (s *search) roots(yield func(pair) bool) {
	random := rand.New(rand.NewPCG(1, 1))
	var points, images [][]float64
	for try := 0; try < 16*scattered && len(points) < scattered; try++ {
		x := make([]float64, s.inputs)
		for i, side := range s.sides {
			x[i] = side.at(random.Float64())
		}
		if y := s.at(x); y != nil {
			points, images = append(points, x), append(images, y)
		}
	}
	var found []pair
	for i := range min(starts, len(points)) {
		// Half the partners are at random. The others have the closest image for their distance.
		partner, least := random.IntN(len(points)), math.Inf(1)
		for j := 0; i%2 == 0 && j < len(points); j++ {
			apart := 0.0
			for k, y := range images[i] {
				apart += math.Abs(y - images[j][k])
			}
			if ratio := apart / s.separation(pair{points[i], points[j]}); ratio < least {
				partner, least = j, ratio
			}
		}
		root, ok := s.solve(pair{points[i], points[partner]})
		if slices.Compare(root[0], root[1]) > 0 {
			root[0], root[1] = root[1], root[0]
		}
		known := func(old pair) bool {
			return s.separation(pair{old[0], root[0]})+s.separation(pair{old[1], root[1]}) < s.separation(root)/100
		}
		if ok && !slices.ContainsFunc(found, known) {
			if found = append(found, root); !yield(root) {
				return
			}
		}
	}
}

// chord is T(s)-T(t) over the separation, which unlike the difference does not vanish at s = t.
// It is nil where it has no value.
func (s *search) chord(p pair) []float64 {
	first, second, length := s.at(p[0]), s.at(p[1]), s.separation(p)
	if first == nil || second == nil || length < 1e-12 {
		return nil
	}
	for k := range first {
		first[k] = (first[k] - second[k]) / length
	}
	return first
}

// moved returns p after a step, which is measured in units times the separation.
func (s *search) moved(p pair, step []float64, share float64) pair {
	length := share * s.separation(p)
	q := pair{slices.Clone(p[0]), slices.Clone(p[1])}
	for j, x := range step {
		k, i := j/s.inputs, j%s.inputs
		q[k][i] = s.sides[i].clamp(q[k][i] + x*length*s.unit(i))
	}
	return q
}

// along returns p with one of its coordinates moved.
func (s *search) along(p pair, coordinate int, share float64) pair {
	step := make([]float64, 2*s.inputs)
	step[coordinate] = 1
	return s.moved(p, step, share)
}

// solve seeks a zero of the chord by damped Newton steps, each the shortest that would reach one.
func (s *search) solve(p pair) (pair, bool) {
	value, residual := s.chord(p), math.Inf(1)
	for step := 0; step < newtonSteps && value != nil; step++ {
		slopes := s.slopes(p, value)
		gram := make([][]float64, s.outputs)
		for k := range gram {
			for _, other := range slopes {
				gram[k] = append(gram[k], dot(slopes[k], other))
			}
			gram[k][k] *= 1 + 1e-13
		}
		inverse, ok := dualBasis(gram)
		if !ok {
			break
		}
		// Measuring each output against its own slope makes the scale of the outputs irrelevant.
		size := func(v []float64) (sum float64) {
			for k, x := range v {
				sum += x * x / gram[k][k]
			}
			return math.Sqrt(sum)
		}
		direction := make([]float64, 2*s.inputs)
		for k := range slopes {
			direction = combine(1, direction, -dot(inverse[k], value), slopes[k])
		}
		residual = size(value)
		before := residual
		longest := min(1, 2/sumAbs(direction))
		for share := longest; share > longest/100 && residual == before; share /= 2 {
			q := s.moved(p, direction, share)
			if next := s.chord(q); next != nil && size(next) < before {
				p, value, residual = q, next, size(next)
			}
		}
		if !(residual < 0.99*before) {
			break
		}
	}
	return p, residual < 1e-7
}

// slopes returns the gradient of each output of the chord, by differences that stay in the domain.
func (s *search) slopes(p pair, value []float64) [][]float64 {
	slopes := make([][]float64, s.outputs)
	for k := range slopes {
		slopes[k] = make([]float64, 2*s.inputs)
	}
	for j := range 2 * s.inputs {
		h, side := 1e-6, s.sides[j%s.inputs]
		if x := p[j/s.inputs][j%s.inputs]; side.hi-x < x-side.lo {
			h = -h
		}
		for k, y := range s.chord(s.along(p, j, h)) {
			slopes[k][j] = (y - value[k]) / h
		}
	}
	return slopes
}
