package claims

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/number"
)

func (r *run) startRecord(source *spec.Source) (err error) {
	r.saver = saver{start: time.Now(), due: time.Now().Add(firstSave)}
	r.claim, err = certificate.NewClaimsClaim(source)
	return err
}

func (r *run) certificate(outcome certificate.Outcome) *certificate.Claims {
	c := &certificate.Claims{Claim: r.claim}
	c.Claim.Outcome = outcome
	c.Proof.Covers, c.Proof.Work.Boxes = r.real.covers(), r.boxes()
	if r.rounded != nil {
		c.Proof.Float32, c.Proof.Allowances = r.rounded.covers(), r.allowanceCells
	}
	if r.options.Shards > 0 {
		c.Proof.Work.Shards, c.Proof.Work.Present = r.options.Shards, []int{r.options.Shard}
	}
	return c
}

func (sh *sheet) covers() (covers []certificate.Cover) {
	for _, t := range sh.covered() {
		cover := t.cover
		cover.Holds, cover.Upper, cover.Done = t.holds, "", t.done
		if t.upper != nil && t.other != nil {
			cover.Upper = number.FormatRat(t.upper)
		}
		covers = append(covers, cover)
	}
	return covers
}

func coverOf(proof search.Proof) certificate.Cover {
	if len(proof.Trees) == 0 {
		return certificate.Cover{}
	}
	return certificate.Cover{
		Settings: proof.Settings, Tree: proof.Trees[0].Tree,
		Closed: proof.Closed.Text('x', -1), Bounded: proof.Bounded.Text('x', -1),
	}
}

var errDamagedWork = errors.New("the proof's record of its work is damaged")

// workOf reads the bounds in a cover. The upper one is nil if infinite.
func workOf(cover certificate.Cover) (closed, bounded *big.Float, upper *big.Rat, err error) {
	parse := func(text string) *big.Float {
		x, _, parseErr := big.ParseFloat(text, 0, uint(4*len(text)), big.ToPositiveInf)
		err = errors.Join(err, parseErr)
		return x
	}
	if cover.Upper != "" {
		upper, err = number.ParseRat(cover.Upper)
	}
	if cover.Tree != "" {
		closed, bounded = parse(cover.Closed), parse(cover.Bounded)
	}
	if err != nil {
		return nil, nil, nil, errDamagedWork
	}
	return closed, bounded, upper, nil
}

// The time between saves grows with the run, and is many times what a save takes.
const (
	firstSave, longestSaveGap = 100 * time.Millisecond, 30 * time.Second
	saveShare                 = 20
)

type saver struct{ start, due time.Time }

func (r *run) saveIfDue(ctx context.Context) {
	before := time.Now()
	if r.options.Save == nil || before.Before(r.saver.due) || ctx.Err() != nil {
		return
	}
	// An inconsistency is left for the final result to report.
	if outcome, err := r.outcome(ctx); err == nil {
		r.options.Save(r.certificate(outcome))
	}
	gap := max(firstSave, min(time.Since(r.saver.start)/2, longestSaveGap), saveShare*time.Since(before))
	r.saver.due = time.Now().Add(gap)
}

// blame puts bounds that contradict each other down to a resumed certificate, if there is one.
func (r *run) blame(err error) error {
	if errors.Is(err, search.ErrInconsistent) && r.options.Resume != nil {
		return errors.New("cannot resume: a point contradicts the certificate's bounds; make it again")
	}
	return err
}

// resume gives each task what an earlier run left of it.
func (r *run) resume(ctx context.Context) error {
	past := r.options.Resume
	if past == nil {
		return nil
	}
	work := past.Proof.Work
	if part := past.Claim.Difference(&r.claim); part != "" {
		return fmt.Errorf("cannot resume: the certificate was made for another problem: its %s differs", part)
	}
	if r.options.Shards > 0 &&
		(work.Shards != r.options.Shards || !slices.Equal(work.Present, []int{r.options.Shard})) {
		return fmt.Errorf("cannot resume: the certificate is not that of shard %d/%d", r.options.Shard,
			r.options.Shards)
	}
	r.pastBoxes = work.Boxes
	ctx, cancel := cutoff.Grace(ctx)
	defer cancel()
	err := r.real.recall(ctx, &past.Claim.Answers, past.Proof.Covers)
	if answers := r.roundedAnswers(past); err == nil && answers != nil {
		err = r.rounded.recall(ctx, answers, past.Proof.Float32)
	}
	if err != nil {
		return r.blame(fmt.Errorf("cannot resume: %w", err))
	}
	return nil
}

// recall evaluates the witnesses again, and takes the covers on trust.
func (sh *sheet) recall(ctx context.Context, answers *certificate.Answers, covers []certificate.Cover) error {
	found, err := answers.Findings(sh.spec)
	tasks := sh.covered()
	if err != nil {
		return err
	} else if len(covers) != len(tasks) {
		return errDamagedWork
	}
	for i, t := range tasks {
		if _, _, t.upper, err = workOf(covers[i]); err != nil {
			return err
		}
		t.cover, t.holds = covers[i], covers[i].Holds
	}
	for i, t := range sh.claims {
		if claim := found.Claims[i]; claim.Witness != nil {
			t.try(ctx, claim.Witness, claim.WitnessEnd)
		}
		t.holds = t.holds && !t.fails && (sh.options.Shards > 0 || !t.isPartial())
		t.done = t.holds || t.fails
	}
	for i, ends := range sh.ranges {
		for end, t := range ends {
			if e := found.Ranges[i][end]; e.Witness != nil {
				t.try(ctx, e.Witness, e.WitnessEnd)
			}
			if t.isContradicted() {
				return search.ErrInconsistent
			}
		}
	}
	if found.Point != nil && !sh.domain.done {
		sh.domain.try(ctx, found.Point, found.PointEnd)
	}
	now := sh.findings()
	for i, ends := range sh.ranges {
		// A constant's inner bounds follow from the outer ones.
		isConstant := found.RangeVerdict(i, new(big.Rat)) == certificate.Enclosed && now.Point != nil
		for end, t := range ends {
			if t.done = isConstant || now.RangeVerdict(i, sh.options.Tol) == certificate.Enclosed; isConstant {
				t.lower = found.Ranges[i][end].Lower
			}
		}
	}
	return nil
}
