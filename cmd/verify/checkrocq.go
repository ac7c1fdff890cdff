package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/atomicfile"
	"github.com/minwidth/minwidth/rocq"
)

// export is the outcome of --rocq: a theorem, or the reason that there is none.
type export struct {
	theorem *rocq.Theorem
	refusal error
}

func newExport(ctx context.Context, file *certificate.File, report certificate.Report) *export {
	theorem, err := rocq.Export(ctx, file, report)
	return &export{theorem, err}
}

// write adds the theorem to the answer. A refusal leaves the file alone, and does not hide the verdict.
func (e *export) write(ctx context.Context, path string, a answer) answer {
	written := filesOf(ctx).writeAside(path, nil, func(path string) error {
		if e.refusal != nil {
			return fmt.Errorf("--rocq: %s was not written: %w", path, e.refusal)
		}
		return atomicfile.Write(path, e.theorem.Source)
	})
	if written == "" {
		return a
	}
	return exportedAnswer{a, written, e.theorem}
}

type exportedAnswer struct {
	answer
	path    string
	theorem *rocq.Theorem
}

func (a exportedAnswer) writeText(w io.Writer) {
	a.answer.writeText(w)
	fmt.Fprintf(w, "Wrote %s, for coqc to check.\n", printable(a.path))
	writeRow(w, "it states", strings.Join(a.theorem.States, "; "))
	writeRow(w, "it omits", strings.Join(a.theorem.Omits, "; "))
}

// MarshalJSON adds the key "rocq" to those of the answer.
func (a exportedAnswer) MarshalJSON() ([]byte, error) {
	object, err := encodeAnswer(a.answer, nil)
	if err != nil {
		return nil, err
	}
	member, err := json.Marshal(struct {
		File string `json:"file"`
		*rocq.Theorem
	}{a.path, a.theorem})
	return fmt.Appendf(nil, `%s,"rocq":%s}`, strings.TrimSuffix(strings.TrimSpace(object), "}"), member), err
}

// checkRocqName demands what coqc does of a file's name.
func checkRocqName(path string) error {
	if !regexp.MustCompile(rocqName).MatchString(filepath.Base(path)) {
		return fmt.Errorf("coqc would refuse the name %q; use letters, digits and _, as in elu_bound.v", path)
	}
	return nil
}

const rocqName = `^[\pL_][\pL0-9_']*\.v$`
