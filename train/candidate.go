package train

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/train/internal/model"
)

// mostHistory is the length at which a history loses every second checkpoint.
const mostHistory = 2048

// candidate is a network in training.
type candidate struct {
	net    model.Net
	random *rand.Rand
	Checkpoint
	history []Checkpoint
	// score is what must get under the aim: the larger loss or, with a claim, the largest error.
	score float64

	found bool
	proof *supnorm.Result // the certifier's answer on the claim, unless it refuted it
}

// measure brings a candidate's checkpoint and score up to date. Once training has ended, the last
// figures stand, and a candidate without any gets some from a few points, and the worst score.
func (p *problem) measure(c *candidate, tape *model.Tape) {
	unit := p.scaling.unit
	mse, worst := tape.Measure(c.net, p.points)
	heldMSE, _ := tape.Measure(c.net, p.heldBack)
	isPartial := p.hasEnded()
	if isPartial && c.Depth > 0 {
		return
	}
	c.Checkpoint = Checkpoint{
		Steps: c.Steps, Width: c.net.Width, Depth: c.net.Depth,
		TrainMSE: mse * unit * unit, ValidationMSE: heldMSE * unit * unit, Worst: worst * unit,
	}
	c.score = max(c.TrainMSE, c.ValidationMSE)
	if p.HasClaim() {
		c.score = c.Worst
	}
	if isPartial {
		c.score = math.Inf(1)
	}
	if len(c.history) == mostHistory {
		kept := c.history[:0]
		for pair := range slices.Chunk(c.history, 2) {
			kept = append(kept, pair[0])
		}
		c.history = kept
	}
	c.history = append(c.history, c.Checkpoint)
}

// snapshot returns a copy that further training of c leaves alone.
func (c *candidate) snapshot() *candidate {
	frozen := *c
	frozen.net, frozen.history = c.net.Clone(), slices.Clone(c.history)
	return &frozen
}

func byScore(a, b *candidate) int { return cmp.Compare(a.score, b.score) }
