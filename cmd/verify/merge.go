package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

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
		Description: `Joins what 'certify --shard' wrote, and takes its upper bounds on trust: run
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
	shards := make([]supnorm.NamedShard, len(paths))
	for i, path := range paths {
		shards[i].Name = path
		if shards[i].Sup, err = readInTime(c.Context, readUnchecked, path); err != nil {
			return err
		}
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
	a.Method, a.Boxes = "the shards' own bounds, not yet checked", sup.Proof.Work.Boxes
	a.Certificate = files.ifWritten(out)
	var lacks []string
	for _, index := range merged.Missing {
		lacks = append(lacks, fmt.Sprintf("shard %s is missing", supnorm.Shard{Index: index, Count: sup.Proof.Work.Shards}))
	}
	for _, name := range merged.Unfinished {
		lacks = append(lacks, name+" is unfinished")
	}
	a.Reason = strings.Join(lacks, "; ")
	return printAnswer(c, a, statusOf(a.Verdict))
}
