package paper

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"sync"

	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/testdata"
	"github.com/minwidth/minwidth/train"
	"github.com/minwidth/minwidth/train/dataset"
	"github.com/minwidth/minwidth/train/experiments"
)

func rotation(k int) problem { return problem{fmt.Sprint("rot:", k), "disk"} }

// experimentClaims covers Section 4 and Appendix C.
func experimentClaims() []entry {
	disk := map[int]sets{}
	for k := 2; k <= 6; k++ {
		disk[k] = newSets(rotation(k))
	}
	printed, repaired := embedded("appendix-c-printed.json"), embedded("appendix-c.json")
	repairedChecks := []*check{
		losses("the repaired network", repaired, disk[2], "6.06168e-5", "6.02650e-5"),
		certifies("the repaired network on the whole disk", repaired, rotation(2), sup{near: "0.04084817518", at: []decimal{"-0.00278", "-0.08353"}}),
	}
	var rows []*check
	// The sup errors are from a separate evaluation in NumPy, on a polar grid that was refined at its peaks.
	for i, sup := range []decimal{"0.064", "0.067", "0.093", "0.096", "0.15"} {
		k := 2 + i
		rows = append(rows, retrained(k, 4, 2*k-1, disk[k], sup)...)
	}
	narrow := retrained(2, 3, 12, disk[2], "1.6")
	return []entry{{
		title: "DISK", topic: "the training and validation points", status: Proved,
		statement: "Section 4.2.1 trains on the points of the disk on a grid of step 0.02, and validates on the others of a grid of step 0.05.",
		finding:   "The paper gives no counts. They depend on computing the grids exactly.",
		checks: []*check{
			{subject: "in exact arithmetic", run: disk[2].count},
			{subject: "with -1+0.02i and -1+0.05i in float64", run: countInFloat64},
		},
	}, {
		title: "Figure 4", topic: "rot_2 at width 4 and depth 4", status: Repaired,
		statement: "The ELU_1 network of Appendix C, of width 4 and depth 4, reproduces rot_2 on the disk.",
		finding:   "With one bias repaired, both losses are near those of Table 2 and under 1e-4. The worst error is five times their root.",
		checks:    repairedChecks,
	}, {
		title: "Table 2", topic: "depths for rot_k; less will do", status: Experiment,
		statement: "At width 4, the least depth at which ELU_1 reaches both losses under 1e-4 on rot_k is 2k, for k from 2 to 6.",
		finding:   "Those depths suffice and are not the least: the networks kept here, trained by Levenberg-Marquardt, are shallower in every row.",
		checks:    rows,
	}, {
		title: "Figure 5", topic: "losses at width 3", status: Experiment,
		statement: "At width 3, no depth from 1 to 30 brings both losses on rot_2 under 1e-4.",
		finding:   "Our network of width 3 and depth 12 does. Failed training proves nothing, and a small mean error says nothing of the worst.",
		checks:    narrow[:1],
	}, {
		title: "Figure 6", topic: "the hole at width 3", status: Experiment,
		statement: "The output of a network of width 3 and depth 12 has a hole, which is taken to show that width 3 cannot reach rot_2.",
		finding: "The paper does not give its network. Ours passes both thresholds and still has a large worst error. " +
			"Neither settles the question; the claim yzz-width-3 does.",
		checks: narrow,
	}, {
		title: "Appendix C", topic: "the printed network is 4.18 from rot_2", status: False,
		statement: "The listed weights and biases are those of the network in Figure 4.",
		finding: "As printed it is 4.18 from rot_2. With -0.1365 for the first bias, printed as -1.1365, it fits. " +
			"No other number does so when changed by up to 100, and from that we infer that this is the misprint.",
		checks: append([]*check{
			losses("the printed network", printed, disk[2], "4.04"),
			certifies("the printed network on the whole disk", printed, rotation(2), sup{eps: "4", exceeded: true, near: "4.181055567"}),
			onlyOneRepair(printed),
		}, repairedChecks...),
	}}
}

func embedded(name string) model {
	return model{path: "testdata/" + name, load: func() (*network.Network, error) {
		return network.ParseJSON(must(testdata.Files.ReadFile(name)))
	}}
}

// sets returns the training and the validation set.
type sets func() [2]dataset.Set

func newSets(p problem) sets {
	return sync.OnceValue(func() [2]dataset.Set {
		target, domain := p.parse()
		training, validation, err := dataset.New(context.Background(), target, domain) // a few milliseconds
		return must([2]dataset.Set{training, validation}, err)
	})
}

func (s sets) losses(net *network.Network) (mse [2]float64) {
	for i, set := range s() {
		mse[i] = must(train.Loss(net, set))
	}
	return mse
}

const pointCounts = "%d training and %d validation points"

func (s sets) count(context.Context) (string, error) {
	return same(fmt.Sprintf(pointCounts, s()[0].Len(), s()[1].Len()), fmt.Sprintf(pointCounts, 7845, 940))
}

func countInFloat64(context.Context) (string, error) {
	seen := map[[2]float64]bool{}
	countNew := func(steps int, step float64) int {
		before := len(seen)
		for i := range steps + 1 {
			for j := range steps + 1 {
				// The conversions keep the compiler from fusing.
				x, y := -1+float64(step*float64(i)), -1+float64(step*float64(j))
				if float64(x*x)+float64(y*y) <= 1 {
					seen[[2]float64{x, y}] = true
				}
			}
		}
		return len(seen) - before
	}
	return same(fmt.Sprintf(pointCounts, countNew(100, 0.02), countNew(40, 0.05)), fmt.Sprintf(pointCounts, 7841, 1037))
}

func describeLosses(mse [2]float64) string {
	return fmt.Sprintf("losses in float64 of %.6g in training and %.6g in validation", mse[0], mse[1])
}

// losses checks the training loss and, if it is on record too, the validation loss.
func losses(subject string, m model, s sets, recorded ...decimal) *check {
	return &check{subject: subject, run: func(context.Context) (string, error) {
		mse := s.losses(must(m.load()))
		for i, d := range recorded {
			if _, err := d.confirm(big.NewFloat(mse[i]), big.NewFloat(mse[i])); err != nil {
				return "", err
			}
		}
		return describeLosses(mse), nil
	}}
}

// retrained checks that the kept network for rot_k at this width meets both of the paper's
// thresholds within maxDepth, and that its sup error is near the one given.
func retrained(k, width, maxDepth int, s sets, near decimal) []*check {
	p := rotation(k)
	runs, _ := experiments.Kept() // a damaged index shows as a missing network
	var run experiments.Run
	if i := slices.IndexFunc(runs, func(r experiments.Run) bool { return r.Target == p.target && r.Width == width }); i >= 0 {
		run = runs[i]
	}
	subject := fmt.Sprintf("%s at width %d, depth %d", p.target, width, run.Depth)
	thresholds := &check{subject: subject, run: func(context.Context) (string, error) {
		net := must(run.Network())
		mse := s.losses(net)
		if net.Depth() != run.Depth || run.Depth > maxDepth || !(max(mse[0], mse[1]) < train.DefaultGoal) {
			return "", fmt.Errorf("%s has %s", shape(net), describeLosses(mse))
		}
		return describeLosses(mse), isMadeOf(net, "elu:1", width)
	}}
	return []*check{thresholds, certifies("the same on the whole disk", model{"testdata/trained/" + run.Out, run.Network}, p, sup{near: near})}
}
