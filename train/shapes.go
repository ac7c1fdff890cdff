package train

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"github.com/minwidth/minwidth/train/internal/model"
)

// leastStarts is spent on a smaller shape however far it is from the aim.
const leastStarts = 2 * field

// fewestParameters searches widths and depths together. Until one succeeds the contenders are a coarse
// grid of shapes. From then on they are, at each depth, the widest with fewer parameters than the winner,
// since a narrower one can do nothing that it cannot.
func (s *search) fewestParameters(ctx context.Context) (*candidate, error) {
	var winner *candidate
	for contenders := s.grid(); len(s.courses) == 0 || ctx.Err() == nil; {
		contenders = slices.DeleteFunc(contenders, func(shape model.Shape) bool {
			return s.isGivenUp(shape, winner != nil)
		})
		if len(contenders) == 0 {
			break
		}
		shape := s.nextInTurn(contenders)
		c, err := s.try(ctx, shape, s.neighbourOf(shape))
		switch {
		case err != nil:
			return nil, err
		case c == nil:
		case !c.found: // time ran out in its proof
			return cmp.Or(winner, c), nil
		case s.AnyDepth:
			return c, nil
		default:
			winner, contenders = c, s.widestUnder(shape.Size())
		}
	}
	return cmp.Or(winner, slices.MinFunc(s.bests(), byScore)), nil
}

func (s *search) grid() (shapes []model.Shape) {
	for _, depth := range ladder(s.MinDepth, s.MaxDepth) {
		for _, width := range ladder(s.Width, s.MaxWidth) {
			shapes = append(shapes, s.shape(width, depth))
		}
	}
	return shapes
}

// widestUnder returns, for each depth that has one, the widest shape with fewer parameters than that.
func (s *search) widestUnder(size int) (shapes []model.Shape) {
	for depth := s.MinDepth; depth <= s.MaxDepth; depth++ {
		fitting := sort.Search(s.MaxWidth-s.Width+1, func(i int) bool {
			return s.shape(s.Width+i, depth).Size() >= size
		})
		if fitting == 0 {
			break
		}
		shapes = append(shapes, s.shape(s.Width+fitting-1, depth))
	}
	return shapes
}

// standingOf returns the best score of a shape and its starts, which are 0 if it has not been tried.
func (s *search) standingOf(shape model.Shape) (score float64, starts int) {
	if s.courses[shape] == nil {
		return math.Inf(1), 0
	}
	best, starts := s.courses[shape].standing()
	return best.score, starts
}

// nextInTurn returns the shape that will have had the least work after its next round. The work is
// counted in rounds times parameters squared, and the more so the further a shape lags behind the best.
func (s *search) nextInTurn(contenders []model.Shape) model.Shape {
	lead := math.Inf(1)
	for _, shape := range contenders {
		score, _ := s.standingOf(shape)
		lead = min(lead, score)
	}
	charge := func(shape model.Shape) float64 {
		work := float64(s.rounds[shape]+1) * float64(shape.Size()) * float64(shape.Size())
		if score, starts := s.standingOf(shape); starts > 0 && score > lead {
			work *= (score / lead) * (score / lead)
		}
		return work
	}
	return slices.MinFunc(contenders, func(a, b model.Shape) int {
		return cmp.Or(cmp.Compare(charge(a), charge(b)), bySize(a, b))
	})
}

// isGivenUp reports whether a shape has had its share. After a success, and unless Starts says otherwise,
// that falls with the square of the distance from the aim.
func (s *search) isGivenUp(shape model.Shape, afterSuccess bool) bool {
	score, starts := s.standingOf(shape)
	if starts == 0 {
		return false
	}
	share := max(DefaultStarts*(s.aim/score)*(s.aim/score), leastStarts)
	return s.courses[shape].spent(afterSuccess) || afterSuccess && s.Starts == 0 && float64(starts) >= share
}

// neighbourOf returns the best candidate of any other shape that is within a layer of this one, or nil.
func (s *search) neighbourOf(shape model.Shape) *candidate {
	near := slices.DeleteFunc(s.bests(), func(c *candidate) bool {
		return c.net.Shape == shape || max(c.Depth-shape.Depth, shape.Depth-c.Depth) > 1
	})
	if len(near) == 0 {
		return nil
	}
	return slices.MinFunc(near, byScore)
}
