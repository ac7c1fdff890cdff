package construct

import (
	"errors"
	"math/big"

	"github.com/minwidth/minwidth/activation"
)

// maxKneeBits limits the slopes that enter the knees, so that a network's file stays readable.
const maxKneeBits = 1 << 16

var errLongSlope = errors.New("the exact powers of the activation's slope are too long; " +
	"use a parameter with fewer digits, or further from 1")

// polyline is a network of LeakyReLU layers in outline. Each corner is one layer, which
// keeps values above its knee and multiplies the slope below by the ratio or its inverse.
type polyline struct {
	corners []corner
	offset  *big.Rat // added to the output
	// worst is the error on the range, unless a depth was asked for.
	worst *big.Rat
	name  string
}

type corner struct {
	knee     *big.Rat
	flattens bool
}

// straight returns LeakyReLU with slope ratio^p.
func straight(p int, name string) polyline {
	corners := make([]corner, max(p, -p))
	for i := range corners {
		corners[i] = corner{knee: whole(0), flattens: p > 0}
	}
	return polyline{corners: corners, offset: whole(0), worst: whole(0), name: name}
}

// zigzag adds corners that alternate between the present slope and an adjacent power,
// until the depth is reached. The two slopes in turn descend by the two drops.
func (l *polyline) zigzag(depth int, flattens bool, drops [2]*big.Rat) {
	knee := whole(0)
	for i := 0; len(l.corners) < depth; i++ {
		knee = sub(knee, drops[i%2])
		l.corners = append(l.corners, corner{knee, flattens})
		flattens = !flattens
	}
}

// isMirrored reports whether the corner needs LeakyReLU_{1/β}(x) = -LeakyReLU_β(-x)/β.
func (c corner) isMirrored(beta *big.Rat) bool { return c.flattens != (beta.Cmp(whole(1)) < 0) }

// realise builds the polyline out of act, where act(zoom·x)/(zoom·gain) is, or is close
// to, LeakyReLU_β.
func (l polyline) realise(act activation.Activation, beta, zoom, gain *big.Rat) *Construction {
	s := newStack()
	for _, c := range l.corners {
		if c.isMirrored(beta) {
			s.zoomed(act, c.knee, neg(zoom), mul(gain, beta))
		} else {
			s.zoomed(act, c.knee, zoom, gain)
		}
	}
	s.affine(whole(1), l.offset)
	return s.finish(l.name)
}
