package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims/budget"
	"github.com/minwidth/minwidth/internal/atomicfile"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

func certificateFlag() cli.Flag {
	return &cli.StringFlag{Name: "certificate", Usage: "write a proof that 'verify check' replays to `FILE`"}
}

func resumeFlag() cli.Flag {
	return &cli.StringFlag{Name: "resume", Usage: "continue the certificate in `FILE`, and update it unless --certificate names another"}
}

func shardFlag() cli.Flag {
	return &cli.StringFlag{Name: "shard", Usage: "do share `I/N` of the work, with I from 1, for 'verify merge' to join"}
}

// recorder writes the certificate of a command that calls supnorm.Certify: give it recording
// in its options, and then hand its result to finish.
type recorder struct {
	// recording is nil if no certificate is asked for.
	recording *supnorm.Recording
	path      string
	// resumed is the path that was read, and target the target as typed. Either may be empty.
	resumed, target string
	// builtFrom is set if the command makes the network, and out if it writes that too.
	builtFrom *activation.Kind
	out       string
	// budget is set if the network is made for one.
	budget *budget.Budget
}

// readRecorder reads --certificate, and --resume and --shard if the command has them.
func readRecorder(c *cli.Context) (r *recorder, err error) {
	r = &recorder{resumed: c.String("resume"), target: c.String("target")}
	var recording supnorm.Recording
	if recording.Shard, err = parseFlag(c, "shard", parseShard); err != nil {
		return nil, err
	}
	readEarlier := func(path string) (*certificate.Sup, error) { return readInTime(c.Context, readUnchecked, path) }
	if recording.Resume, err = parseFlag(c, "resume", readEarlier); err != nil {
		return nil, err
	}
	if r.path, err = parseCertificateOutput(c); err != nil || r.path == "" {
		return r, err
	}
	recording.Save = func(partial *certificate.Sup) { r.file(c.Context, partial).writeDraft(c, r.path) }
	r.recording = &recording
	return r, nil
}

// parseCertificateOutput declares --certificate or else, once it has been read, the file of --resume.
func parseCertificateOutput(c *cli.Context) (path string, err error) {
	resumed := c.String("resume")
	if !c.IsSet("certificate") || atomicfile.Same(resumed, c.String("certificate")) {
		filesOf(c.Context).allowUpdate(resumed)
	}
	switch path, err = parseOutput(c, "certificate"); {
	case err != nil || path != "":
		return path, err
	case resumed != "":
		return parseOutput(c, "resume")
	case c.IsSet("shard"):
		return "", errors.New("a shard's work is its certificate; add --certificate FILE")
	}
	return "", nil
}

// writeDraft saves work in progress. That goes on after a failure: the disk may have room again by the end.
func (f certificateFile) writeDraft(c *cli.Context, path string) {
	files := filesOf(c.Context)
	f.unfinished = true
	if _, err := files.writeDraft(path, f.reasonToKeep, f.put); err != nil {
		_ = fail(c.App.ErrWriter, files.escapeNames(err))
	}
}

func parseShard(text string) (supnorm.Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := parseCount(before)
	count, countErr := parseCount(after)
	if indexErr != nil || countErr != nil || index > count {
		return supnorm.Shard{}, fmt.Errorf("%s is not a shard; give I/N with I from 1 to N, such as 3/16", number.Quote(text))
	}
	return supnorm.Shard{Index: index, Count: count}, nil
}

// readUnchecked reads a certificate whose work is to be taken on trust.
func readUnchecked(path string) (*certificate.Sup, error) {
	return readUncheckedAs(path, (*certificate.File).Sup)
}

func readUncheckedAs[T any](path string, decode func(*certificate.File) (*T, error)) (*T, error) {
	file, err := certificate.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return decodeUnchecked(path, file, decode)
}

func decodeUnchecked[T any](path string, file *certificate.File, decode func(*certificate.File) (*T, error)) (*T, error) {
	decoded, err := decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !file.Intact() {
		return nil, fmt.Errorf("%s has changed since it was written, so its work cannot be trusted; make it again", path)
	}
	return decoded, nil
}

func (r *recorder) file(ctx context.Context, sup *certificate.Sup) certificateFile {
	if r.target != "" {
		sup.Claim.Target = r.target
	}
	file := supFile(sup)
	// Once the new network is written, the certificate must be about it.
	if filesOf(ctx).ifWritten(r.out) == "" {
		file.builtFrom = r.builtFrom
	}
	return file
}

// budgetFile is file for a network that was made for a budget.
func (r *recorder) budgetFile(ctx context.Context, proof *certificate.Claims, verdict supnorm.Verdict) certificateFile {
	file := claimsFile(proof)
	if verdict == supnorm.Undecided && filesOf(ctx).ifWritten(r.out) == "" {
		file.unfinished, file.missed = true, r.budget
	}
	return file
}

// finish writes the result's certificate, if it has one, with the bounds that the answer prints.
func (r *recorder) finish(ctx context.Context, result *supnorm.Result, a *supAnswer) {
	if result.Claims != nil {
		a.Certificate = r.budgetFile(ctx, result.Claims, a.Verdict).write(ctx, r.path)
	}
	sup := result.Certificate
	if sup == nil {
		return
	}
	a.Resumed = r.resumed
	finished := sup.Finished() && a.Verdict != supnorm.Undecided
	if shard := r.recording.Shard; shard.Count > 0 {
		// The merge needs more digits than a shard's own bounds would get.
		a.Shard, a.Lower, a.Upper = shard.String(), sup.Claim.Lower, sup.Claim.Upper
	}
	sup.Claim.Restate(a.Verdict, a.Lower, a.Upper)
	file := r.file(ctx, sup)
	file.unfinished = !finished
	a.Certificate = file.write(ctx, r.path)
}
