package crossing

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/interval"
)

// checkLoops shows that no continuous f closer than the margin to T is injective.
//
// The image under T of each loop keeps the margin from its point, so the image under f winds round
// that point equally often. Were f injective, that image would be a simple closed curve, and by
// Jordan's theorem it would wind round any point either not at all or by its orientation, 1 or -1.
//
// So one loop that winds twice or more is a contradiction. Two that wind opposite ways are one too:
// the ellipses between them lie in the domain, f takes them to a continuous family of simple closed
// curves, and the orientation cannot change along such a family.
func (m planeMap) checkLoops(loops []Loop, margin *big.Rat) error {
	multiple := len(loops) == 1 && (loops[0].Winding > 1 || loops[0].Winding < -1)
	opposite := len(loops) == 2 && loops[0].Winding > 0 && loops[1].Winding < 0
	if !multiple && !opposite {
		return errors.New("the proof needs one loop that winds at least twice, " +
			"or one that winds anticlockwise and then one that winds clockwise")
	}
	ellipses := make([]ellipse, len(loops))
	for k, loop := range loops {
		var err error
		if ellipses[k], err = readEllipse(loop.Ellipse); err != nil {
			return fmt.Errorf("loop %d: %w", k+1, err)
		}
	}
	if err := m.checkSweep(ellipses...); err != nil {
		return fmt.Errorf("the loops, and those between them, are not shown to lie in the domain: %w", err)
	}
	for k, loop := range loops {
		if err := m.checkLoop(loop, ellipses[k], margin); err != nil {
			return fmt.Errorf("loop %d: %w", k+1, err)
		}
	}
	return nil
}

func (m planeMap) checkLoop(loop Loop, e ellipse, margin *big.Rat) error {
	around, err := readRats(loop.Around[:]...)
	if err != nil {
		return err
	}
	point, err := parsePoint(1, [2]string{e.coordinate(0), e.coordinate(1)})
	if err != nil {
		return err
	}
	image := m.patch(compose(m.target, point))
	origin := [2]*interval.Interval{newInterval().SetRat(around[0]), newInterval().SetRat(around[1])}
	planes, err := image.halfPlanes(image.whole(), origin, margin)
	if err != nil {
		return fmt.Errorf("its image is not shown to keep the margin from the point: %w", err)
	}
	return confirmWinding(planes, loop.Winding)
}
