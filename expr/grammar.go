package expr

import (
	"errors"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The grammar reads normalized text. It recurses only through brackets, so sums, products and
// towers of any length are flat lists.

type expressions struct {
	List []*sum `parser:"@@ (';' @@?)*"`
}

type sum struct {
	First *product `parser:"@@"`
	Rest  []*term  `parser:"@@*"`
}

type term struct {
	Sign    string   `parser:"@('+' | '-')"`
	Product *product `parser:"@@"`
}

type product struct {
	First *tower    `parser:"@@"`
	Rest  []*factor `parser:"@@*"`
}

type factor struct {
	Operator string `parser:"@('*' | '/')"`
	Tower    *tower `parser:"@@"`
}

// A tower is grouped from the right, and each storey's signs apply to all that is above them too.
type tower struct {
	Storeys []*atom `parser:"@@ ('^' @@)*"`
}

type atom struct {
	Pos       lexer.Position
	Signs     []string `parser:"@('+' | '-')*"`
	Number    string   `parser:"( @Number"`
	Group     *sum     `parser:"| '(' @@ ')'"`
	Name      string   `parser:"| @Name"`
	Arguments []*sum   `parser:"  ('(' @@ (',' @@)* ')')? )"`
}

type constraints struct {
	Chains []*chain `parser:"@@ ((';' | ',' | '&&' | 'and') @@)*"`
}

type chain struct {
	First *sum          `parser:"@@"`
	Rest  []*comparison `parser:"@@*"`
}

type comparison struct {
	Relation string `parser:"@Relation"`
	Right    *sum   `parser:"@@"`
}

// A bracket that holds a comparison is written as U+0001 by [markConditions], so that one token
// tells a condition in brackets from an expression in brackets.

type conditions struct {
	List []*implication `parser:"@@ ((';' | ',') @@)*"`
}

type implication struct {
	Terms []*disjunction `parser:"@@ ('implies' @@)*"`
}

type disjunction struct {
	Terms []*conjunction `parser:"@@ ('or' @@)*"`
}

type conjunction struct {
	Terms []*literal `parser:"@@ (('and' | '&&') @@)*"`
}

type literal struct {
	Pos   lexer.Position
	Nots  []string     `parser:"@'not'*"`
	Group *implication `parser:"( '\\x01' @@ ')'"`
	Chain *chain       `parser:"| @@ )"`
}

type region struct {
	Blocks []*block `parser:"@@ (('x' | '*') @@)*"`
}

type block struct {
	Open  string `parser:"@('[' | '(')"`
	Lo    *sum   `parser:"@@ ','"`
	Hi    *sum   `parser:"@@"`
	Close string `parser:"@(']' | ')')"`
	Power string `parser:"('^' @Number)?"`
}

var tokens = sync.OnceValue(func() lexer.Definition {
	const (
		decimal   = `(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`
		parameter = `[-+]? *(?:` + decimal + `(?: */ *` + decimal + `)?|[a-zA-Z]+)`
	)
	return lexer.MustSimple([]lexer.SimpleRule{
		{Name: "Number", Pattern: decimal},
		{Name: "Name", Pattern: `\pL[\pL\w]*(?: *: *` + parameter + `(?: *, *` + parameter + `)*)?`},
		{Name: "Relation", Pattern: `[<>=]=?`},
		{Name: "space", Pattern: ` +`},
		{Name: "Symbol", Pattern: `&&|!=|.`},
	})
})

// formulas is never parsed. It lets two roots that most commands need share the building of one grammar.
type formulas struct {
	Region      *region      `parser:"@@"`
	Expressions *expressions `parser:"@@"`
}

// Building a parser takes reflection and regular expressions, so it waits for the first use.
func lazyParser[Root any]() func() *participle.Parser[Root] {
	return sync.OnceValue(func() *participle.Parser[Root] {
		return participle.MustBuild[Root](
			participle.Lexer(tokens()), participle.UseLookahead(0), participle.CaseInsensitive("Name"))
	})
}

func formulaParser[Root any]() *participle.Parser[Root] {
	parser, err := participle.ParserForProduction[Root](formulasParser())
	if err != nil {
		panic(err)
	}
	return parser
}

var (
	formulasParser    = lazyParser[formulas]()
	expressionsParser = formulaParser[expressions]
	regionParser      = formulaParser[region]
	constraintsParser = lazyParser[constraints]()
	conditionsParser  = lazyParser[conditions]()
)

func parse[Root any](parser *participle.Parser[Root], text string) (*Root, error) {
	if err := checkShape(text); err != nil {
		return nil, err
	}
	return parseMarked(parser, text, text)
}

// parseMarked parses text as it was marked, which moved nothing.
func parseMarked[Root any](parser *participle.Parser[Root], text, marked string) (*Root, error) {
	tree, err := parser.ParseString("", marked)
	var located participle.Error
	if errors.As(err, &located) {
		offset := located.Position().Offset
		return nil, &syntaxError{strings.TrimSpace(text[:offset]), strings.TrimSpace(text[offset:]), offset}
	}
	return tree, err
}
