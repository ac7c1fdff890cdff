package rocq

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"strings"
	"sync"
	"text/template"
	"unicode"

	"github.com/minwidth/minwidth/certificate"
)

// Theorem is a self-contained Rocq file.
type Theorem struct {
	Source []byte `json:"-"`
	// States lists the parts of the claim that the file proves, and Omits those that it does not.
	States []string `json:"states"`
	Omits  []string `json:"omits"`
}

var (
	errUnfinished = errors.New("the check did not finish")
	errFloat32    = errors.New("the claim is about float32, and theorems are over the reals; prove it without --float32")
)

// Export writes the theorem of a file, given the report that [certificate.Check] made of it.
// The error says why there is none.
func Export(ctx context.Context, file *certificate.File, report certificate.Report) (*Theorem, error) {
	switch r := report.(type) {
	case *certificate.SupReport:
		return exportSup(ctx, r)
	case *certificate.ClaimsReport:
		return exportClaims(ctx, file, r)
	case *certificate.FitReport:
		return exportFit(ctx, file, r)
	case *certificate.CrossingReport:
		return exportCrossing(r)
	case *certificate.Unfinished:
		return nil, errUnfinished
	}
	return nil, fmt.Errorf("no theorem is written for a certificate of kind %s", file.Kind)
}

//go:embed templates
var templateFiles embed.FS

var templates = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"comment": comment}
	return template.Must(template.New("").Funcs(functions).ParseFS(templateFiles, "templates/*"))
})

// render fills in the source from a template, which sees the theorem as .Theorem and data as .Data.
func (t *Theorem) render(name string, data any) (*Theorem, error) {
	var source bytes.Buffer
	if err := templates().ExecuteTemplate(&source, name, map[string]any{"Theorem": t, "Data": data}); err != nil {
		return nil, err
	}
	t.Source = source.Bytes()
	t.Omits = append([]string{}, t.Omits...) // JSON would print nil as null
	return t, nil
}

// comment makes text fit to stand between spaces in a comment. Comments nest, and a string that
// opens in one hides its end.
func comment(text string) string {
	text = strings.Map(func(r rune) rune {
		if r == '"' || !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
	return strings.ReplaceAll(strings.ReplaceAll(text, "(*", "( *"), "*)", "* )")
}
