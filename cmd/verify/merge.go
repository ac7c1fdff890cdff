package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims"
	"github.com/minwidth/minwidth/supnorm"
)

func init() { register(mergeCommand) }

func mergeCommand() *cli.Command {
	const shard = "verify certify net.json --target 'x/2' --domain -1,1 --shard"
	return limited(&cli.Command{
		Name:      "merge",
		Usage:     "join the certificates of shards into one",
		UsageText: "verify merge CERT... --out CERT",
		ArgsUsage: "CERT...",
		Description: `Joins what --shard wrote, and takes its upper bounds on trust: run
'verify check' on the result. A foreign shard is an error. If some are missing,
they are named, and the merge has no upper bound.

Example:
  ` + networkExample + `
  ` + shard + ` 1/2 --certificate 1.json  # exit 3
  ` + shard + ` 2/2 --certificate 2.json  # exit 3
  verify merge 1.json 2.json --out proof.json`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "out", Required: true, Usage: "write the joined certificate to `CERT`"},
			jsonFlag(),
		},
		Action: merge,
	})
}

const unchecked = "the shards' own bounds, not yet checked"

// mergeAnswer is the claim of a merge, and what it lacks.
type mergeAnswer struct {
	*supAnswer
	Missing    []int    `json:"missing"`
	Unfinished []string `json:"unfinished"`
}

func merge(c *cli.Context) error {
	paths := c.Args().Slice()
	out, err := parseOutput(c, "out")
	if err != nil {
		return err
	}
	var shards []supnorm.NamedShard
	for i, path := range paths {
		file, err := readInTime(c.Context, certificate.ReadFile, path)
		if err != nil {
			return err
		}
		if i == 0 && file.Kind == certificate.KindClaims {
			return mergeClaims(c, file, out)
		}
		sup, err := decodeUnchecked(path, file, (*certificate.File).Sup)
		if err != nil {
			return err
		}
		shards = append(shards, supnorm.NamedShard{Name: path, Sup: sup})
	}
	merged, err := inTime(c.Context, "the shards", func() (*supnorm.Merged, error) { return supnorm.Merge(shards) })
	if err != nil {
		return err
	}
	sup := merged.Certificate
	statement, err := sup.Claim.Statement()
	if err != nil {
		return err
	}
	file, files := supFile(sup), filesOf(c.Context)
	if err := files.write(out, file.reasonToKeep, file.put); err != nil {
		return err
	}
	a := &mergeAnswer{claimAnswer(sup, statement), append([]int{}, merged.Missing...), append([]string{}, merged.Unfinished...)}
	a.Method, a.Boxes = unchecked, sup.Proof.Work.Boxes
	a.Certificate = files.ifWritten(out)
	a.Reason = lacking(merged.Missing, sup.Proof.Work.Shards, merged.Unfinished)
	return printAnswer(c, a, statusOf(a.Verdict))
}

func lacking(missing []int, shards int, unfinished []string) string {
	var lacks []string
	for _, index := range missing {
		lacks = append(lacks, fmt.Sprintf("shard %d/%d is missing", index, shards))
	}
	for _, name := range unfinished {
		lacks = append(lacks, name+" is unfinished")
	}
	return strings.Join(lacks, "; ")
}

// mergeClaims is given the first of the files.
func mergeClaims(c *cli.Context, first *certificate.File, out string) (err error) {
	shards := make([]claims.NamedShard, c.NArg())
	for i, path := range c.Args().Slice() {
		if shards[i].Name = path; i == 0 {
			shards[i].Claims, err = decodeUnchecked(path, first, (*certificate.File).Claims)
		} else {
			shards[i].Claims, err = readInTime(c.Context, readUncheckedClaims, path)
		}
		if err != nil {
			return err
		}
	}
	merged, err := inTime(c.Context, "the shards", func() (*claims.Merged, error) {
		return claims.Merge(context.WithoutCancel(c.Context), shards)
	})
	if err != nil {
		return err
	}
	file, files := claimsFile(merged.Certificate), filesOf(c.Context)
	if err := files.write(out, file.reasonToKeep, file.put); err != nil {
		return err
	}
	a := &claimsAnswer{ClaimsReport: merged.ClaimsReport, Boxes: merged.Boxes, Certificate: files.ifWritten(out)}
	a.Method = unchecked
	a.Reason = certificate.Reason(lacking(merged.Missing, shards[0].Proof.Work.Shards, merged.Unfinished))
	return printAnswer(c, struct {
		*claimsAnswer
		Missing    []int    `json:"missing"`
		Unfinished []string `json:"unfinished"`
	}{a, append([]int{}, merged.Missing...), append([]string{}, merged.Unfinished...)}, statusOf(a.Verdict))
}
