package taylor

import "github.com/minwidth/minwidth/expr"

// box is a bounded box, rounded: side i is center[i] ± radius[i].
type box[T any] struct {
	inputs         int
	center, radius ball[T]
	// varying lists the sides that are not flat, and variable gives each side's place in
	// that list, or -1.
	varying, variable []int
}

// Varying lists the sides that are not flat. They are the variables of the models.
func Varying(sides []expr.Side) []int {
	var varying []int
	for i, side := range sides {
		if !side.IsFlat() {
			varying = append(varying, i)
		}
	}
	return varying
}

func (m *machine[T]) box(sides []expr.Side) box[T] {
	defer m.release(m.mark())
	b := box[T]{inputs: len(sides), varying: Varying(sides), variable: make([]int, len(sides))}
	lows, highs := make([]expr.Const, len(sides)), make([]expr.Const, len(sides))
	for i, side := range sides {
		lows[i], highs[i], b.variable[i] = *side.Lo, *side.Hi, -1
	}
	for v, i := range b.varying {
		b.variable[i] = v
	}
	// Halving first keeps the sum of two huge ends finite.
	low, high := m.ballMul(m.encloseAll(lows), m.point(m.half)), m.ballMul(m.encloseAll(highs), m.point(m.half))
	b.center, b.radius = m.lastingBall(m.ballAdd(low, high)), m.lastingBall(m.ballSub(high, low))
	return b
}
