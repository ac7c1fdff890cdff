package claims

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/number"
)

// NamedShard is a certificate of one or more shards, with a name for messages.
type NamedShard struct {
	Name string
	*certificate.Claims
}

// Merged is the union of some shards.
type Merged struct {
	Result
	// Missing lists the shards that were not given. Unless it is empty, nothing is proved.
	Missing []int
	// Unfinished names the certificates that still have work to do.
	Unfinished []string
}

// Merge joins shards, or merges of them. It evaluates their witnesses again, and takes their other
// bounds on trust. An error names one that is damaged, foreign or given twice.
func Merge(ctx context.Context, shards []NamedShard) (*Merged, error) {
	merged := new(Merged)
	present, err := merged.account(shards)
	if err != nil {
		return nil, err
	}
	first := shards[0]
	r := &run{claim: first.Claim, options: Options{Record: true}}
	s, err := r.claim.Compile(ctx)
	if err == nil {
		r.options.Tol, err = r.claim.Tolerance()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", first.Name, err)
	}
	for _, shard := range shards {
		r.pastBoxes += shard.Proof.Work.Boxes
	}
	r.real = r.layOut(s)
	err = r.real.join(ctx, shards, func(c *certificate.Claims) (*certificate.Answers, []certificate.Cover) {
		return &c.Claim.Answers, c.Proof.Covers
	})
	if err == nil && r.claim.Float32 != nil {
		err = r.joinRounded(ctx, shards)
	}
	if err != nil {
		return nil, err
	}
	result, err := r.result(ctx)
	if err != nil {
		return nil, err
	}
	if merged.Result = *result; merged.Missing != nil {
		work := &result.Certificate.Proof.Work
		work.Shards, work.Present = first.Proof.Work.Shards, present
	}
	return merged, nil
}

// account confirms that the shards are different ones of one run, and lists them.
func (m *Merged) account(shards []NamedShard) (present []int, err error) {
	if len(shards) == 0 {
		return nil, errors.New("there are no shards to merge")
	}
	first, owners := shards[0], map[int]string{}
	count := first.Proof.Work.Shards
	for _, shard := range shards {
		work, part := shard.Proof.Work, shard.Claim.Difference(&first.Claim)
		switch {
		case len(work.Present) == 0:
			return nil,
				fmt.Errorf("%s is foreign: it is not a shard; leave it out, or make it with --shard", shard.Name)
		case part != "":
		case work.Shards != count:
			part = "number of shards"
		case shard.Claim.Tol != first.Claim.Tol:
			part = "tolerance"
		}
		if part != "" {
			const format = "%s is foreign: its %s differs from that of %s; merge only the shards of one run"
			return nil, fmt.Errorf(format, shard.Name, part, first.Name)
		}
		for _, index := range work.Present {
			if count < 1 || validateShard(index, count) != nil {
				return nil, fmt.Errorf("%s: its list of shards is damaged", shard.Name)
			}
			if owner, taken := owners[index]; taken {
				return nil,
					fmt.Errorf("shard %d/%d is in both %s and %s; give it once", index, count, owner, shard.Name)
			}
			owners[index] = shard.Name
		}
		if !shard.Finished() {
			m.Unfinished = append(m.Unfinished, shard.Name)
		}
	}
	for index := 1; index <= count; index++ {
		if _, has := owners[index]; !has {
			m.Missing = append(m.Missing, index)
		}
	}
	return slices.Sorted(maps.Keys(owners)), nil
}

// join gives each task the best of the shards' witnesses, and their covers laid over each other.
func (sh *sheet) join(
	ctx context.Context, shards []NamedShard,
	part func(*certificate.Claims) (*certificate.Answers, []certificate.Cover),
) error {
	tasks := sh.covered()
	best, layers := certificate.NoFindings(sh.spec), make([][]certificate.Cover, len(tasks))
	for _, shard := range shards {
		answers, covers := part(shard.Claims)
		if answers == nil {
			continue
		}
		found, err := answers.Findings(sh.spec)
		if err == nil && len(covers) != len(tasks) {
			err = errDamagedWork
		}
		if err != nil {
			return fmt.Errorf("%s: %w", shard.Name, err)
		}
		takeWitnesses(best, found)
		for i, cover := range covers {
			layers[i] = append(layers[i], cover)
		}
	}
	covers := make([]certificate.Cover, len(tasks))
	for i, t := range tasks {
		var err error
		if covers[i], err = t.overlay(layers[i]); err != nil {
			return err
		}
	}
	answers := best.Answers(sh.spec, sh.options.Tol, sh.digits())
	if err := sh.recall(ctx, &answers, covers); errors.Is(err, search.ErrInconsistent) {
		return errors.New("a shard's witness contradicts the others' bounds; make them again")
	} else if err != nil {
		return err
	}
	for i, t := range tasks {
		// A share on which a claim holds stays so, for a later merge.
		t.holds, t.done = covers[i].Holds && !t.fails, t.done || covers[i].Done
	}
	return nil
}

func takeWitnesses(best, found *certificate.Findings) {
	if best.Point == nil {
		best.Point, best.PointEnd = found.Point, found.PointEnd
	}
	for i, claim := range found.Claims {
		if best.Claims[i].Witness == nil {
			best.Claims[i].Witness, best.Claims[i].WitnessEnd = claim.Witness, claim.WitnessEnd
		}
	}
	for i := range found.Ranges {
		for _, end := range []spec.End{spec.Min, spec.Max} {
			e, kept := found.Ranges[i][end], &best.Ranges[i][end]
			if e.Lower != nil && (kept.Lower == nil || e.Lower.Cmp(kept.Lower) > 0) {
				*kept = e
			}
		}
	}
}

// overlay joins the covers of one task. If a shard did all of it, as for a constant, that one serves.
func (t *task) overlay(covers []certificate.Cover) (certificate.Cover, error) {
	var shares []search.Share
	joined, problem := certificate.Cover{Holds: true, Done: true}, t.pose()
	closed, bounded := new(big.Float).SetInf(true), new(big.Float).SetInf(true)
	var uppers []*big.Rat
	for _, cover := range covers {
		ownClosed, ownBounded, upper, err := workOf(cover)
		if err == nil && cover.Tree != "" {
			err = cover.Validate(problem)
		}
		switch {
		case err != nil || !cover.IsPartial() && (cover.Tree != "" || cover.Holds || upper != nil):
			return cover, err
		case cover.Tree != "":
			shares, uppers = append(shares, search.Share{Tree: cover.Tree, Settings: cover.Settings}),
				append(uppers, upper)
			closed, bounded = number.Max(closed, ownClosed), number.Max(bounded, ownBounded)
			joined.Holds = joined.Holds && cover.Holds
		}
		joined.Done = joined.Done && cover.Done
	}
	if shares == nil {
		return certificate.Cover{}, nil
	}
	share, ok := search.Overlay(shares)
	if !ok {
		return joined, errors.New("the shards' trees overlap; make them all with one version of the program")
	}
	joined.Tree, joined.Settings = share.Tree, share.Settings
	joined.Closed, joined.Bounded = closed.Text('x', -1), bounded.Text('x', -1)
	if !slices.Contains(uppers, nil) {
		joined.Upper = number.FormatRat(slices.MaxFunc(uppers, (*big.Rat).Cmp))
	}
	return joined, nil
}
