package main

import (
	"context"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims/budget"
	"github.com/minwidth/minwidth/construct"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/cutoff"
	"github.com/minwidth/minwidth/lemmas"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/train"
)

// certificateFile is a certificate to be written.
type certificateFile struct {
	kind         certificate.Kind
	claim, proof any
	// unfinished says that the run left a question open, so that an earlier file may be better.
	unfinished bool
	// builtFrom is set if the run made the network, so that a certificate of another one is a rival too.
	builtFrom *activation.Kind
	// missed is set if the run did not meet this budget, so that a certificate that does is better.
	missed *budget.Budget
}

func supFile(sup *certificate.Sup) certificateFile {
	return certificateFile{kind: certificate.KindSup, claim: sup.Claim, proof: sup.Proof, unfinished: !sup.Finished()}
}

// write returns the path if it wrote there, and otherwise "".
func (f certificateFile) write(ctx context.Context, path string) string {
	return filesOf(ctx).writeAside(path, f.reasonToKeep, f.put)
}

func (f certificateFile) put(path string) error {
	return certificate.WriteFile(path, f.kind, f.claim, f.proof)
}

func (f certificateFile) reasonToKeep(path string) string {
	if !f.unfinished {
		return ""
	}
	earlier, err := certificate.ReadFile(path)
	if err != nil {
		return ""
	}
	if proof, err := earlier.Claims(); err == nil && f.missed.IsMetIn(proof) {
		return "its network meets the budget"
	}
	later, err := certificate.NewFile(f.kind, f.claim, f.proof)
	if err == nil && (earlier.Outranks(later) || f.builtFrom != nil && earlier.HasCloserNetwork(later, *f.builtFrom)) {
		return "it holds a better certificate for the same problem"
	}
	return ""
}

// A networkRule says why an earlier network is better than the one that a run made, or returns "".
// A run that finished has none. The two have the same inputs and outputs.
type networkRule func(earlier, made *network.Network) string

func (rule networkRule) against(written graph.Function) reasonToKeep {
	if rule == nil {
		return nil
	}
	return func(path string) string {
		stored, _, err := loadNetwork(path)
		if err != nil {
			return ""
		}
		earlier, errEarlier := network.Chain(stored)
		made, errMade := network.Chain(written)
		if errEarlier != nil || errMade != nil || earlier.Inputs() != made.Inputs() ||
			earlier.Outputs() != made.Outputs() {
			return ""
		}
		return rule(earlier, made)
	}
}

func sameActivations(a, b *network.Network) bool {
	return slices.EqualFunc(a.Activations(), b.Activations(), activation.Activation.Equal)
}

func trainedRule(request train.Request, result *train.Result) networkRule {
	if result.Verdict != supnorm.Undecided {
		return nil
	}
	return func(earlier, made *network.Network) string {
		if sameActivations(earlier, made) && result.IsBeatenBy(earlier, request) {
			return "its network fits the target better"
		}
		return ""
	}
}

func builtRule(ctx context.Context, request construct.BoundRequest, result *construct.BoundResult) networkRule {
	if result.Verdict != supnorm.Undecided {
		return nil
	}
	return func(earlier, made *network.Network) string {
		ctx, cancel := cutoff.Grace(ctx)
		defer cancel()
		if earlier.Width() == made.Width() && result.MayBeBeatenBy(ctx, earlier, request) {
			return "its network may be within eps, which is not proved of the new one"
		}
		return ""
	}
}

func fittedRule(ctx context.Context, result *lemmas.Result) networkRule {
	if result.Reason == "" {
		return nil
	}
	return func(earlier, made *network.Network) string {
		alike := earlier.Width() == made.Width() && sameActivations(earlier, made)
		if alike && result.IsBeatenBy(context.WithoutCancel(ctx), earlier) {
			return "its network is closer to the target"
		}
		return ""
	}
}
