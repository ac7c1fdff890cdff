package certificate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
)

func TestWhichSupCertificateIsKept(t *testing.T) {
	type run struct {
		eps, tol, lower, upper string
		boxes                  int64
		shards                 []int // of 3
	}
	file := func(r run) *certificate.File {
		claim := certificate.Claim{
			Network: []byte("{}"), Target: "x", Domain: "[0,1]", Witness: []string{"1"},
			Eps: r.eps, Tol: r.tol, Lower: r.lower, Upper: r.upper,
		}
		work := certificate.Work{Boxes: r.boxes}
		if r.shards != nil {
			work.Shards, work.Present, work.Upper, claim.Upper = 3, r.shards, r.upper, "inf"
		}
		f, err := certificate.NewFile(certificate.KindSup, claim, certificate.Proof{Work: work})
		require.NoError(t, err)
		return f
	}
	proved := run{eps: "2", lower: "1", upper: "1.9", boxes: 10}
	open := run{tol: "1e-9", lower: "1", upper: "3", boxes: 10}
	shard := run{eps: "2", lower: "1", upper: "1.9", boxes: 10, shards: []int{1}}
	for name, c := range map[string]struct {
		old, later run
		kept       bool
	}{
		"nothing proved":              {proved, run{eps: "2", lower: "0", upper: "inf"}, true},
		"more work, and no answer":    {proved, run{tol: "1e-9", lower: "1.8", upper: "2.1", boxes: 99}, true},
		"more work, and its answer":   {proved, run{tol: "1e-9", lower: "1.8", upper: "1.85", boxes: 99}, false},
		"the same work, more digits":  {proved, run{tol: "1e-9", lower: "1", upper: "1.899", boxes: 10}, true},
		"a refutation":                {run{eps: "0.5", lower: "1", upper: "inf", boxes: 10}, open, true},
		"both open, the later wider":  {open, run{tol: "1e-9", lower: "1", upper: "4", boxes: 5}, true},
		"both open, the later closer": {open, run{tol: "1e-9", lower: "1", upper: "2", boxes: 5}, false},
		"resumed, bounds unmoved":     {open, run{tol: "1e-9", lower: "0.9999", upper: "3", boxes: 11}, false},
		"a shard over the whole":      {proved, shard, true},
		"a shard cut short":           {shard, run{eps: "2", lower: "1", upper: "5", boxes: 2, shards: []int{1}}, true},
		"a shard with a new question": {shard, run{eps: "3", lower: "1", upper: "2.9", boxes: 2, shards: []int{1}}, false},
		"another shard":               {shard, run{eps: "2", lower: "1", upper: "5", boxes: 2, shards: []int{2}}, false},
		"a merge of more shards":      {shard, run{eps: "2", lower: "1", upper: "1.9", boxes: 20, shards: []int{1, 2}}, false},
	} {
		assert.Equal(t, c.kept, file(c.old).Outranks(file(c.later)), name)
	}
	damaged := file(proved)
	damaged.Digest = "sha256:0"
	assert.False(t, damaged.Outranks(file(open)))
}
