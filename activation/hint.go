package activation

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/minwidth/minwidth/internal/spelling"
	"github.com/minwidth/minwidth/number"
)

// unknown says why a name is no activation.
func unknown(name string) error {
	return fmt.Errorf("unknown activation %s; %s", number.Quote(name), advise(fold(name)))
}

func advise(folded string) string {
	head, arguments, isCall := strings.Cut(folded, "(")
	bare := head[strings.LastIndex(head, ".")+1:]
	kind, isKind := kindNamed(bare)
	isKind = isKind && !descriptors[kind].elementary
	switch {
	case isKind && isCall:
		return adviseCall(kind, strings.TrimSuffix(arguments, ")"))
	case isKind:
		return "leave out the library's prefix, and write " + kind.String()
	}
	if intended, ok := spelling.Intended(bare, Names()); ok {
		return "did you mean " + intended + "?"
	}
	return "use one of " + strings.Join(Names(), ", ")
}

func adviseCall(kind Kind, arguments string) string {
	if arguments == "" || arguments == "x" {
		return "leave out the brackets, and write " + kind.String()
	}
	return fmt.Sprintf("brackets mean its value at a point, so write %s for the activation", Respell(kind, arguments))
}

var keyword = regexp.MustCompile(`^(alpha|beta|negative_?slope)=`)

// Respell returns what [Parse] reads for the activation that a library such as PyTorch makes from
// these arguments: elu:0.5 for ELU(0.5). If they do not fit, it returns an example.
func Respell(kind Kind, arguments string) string {
	arguments = keyword.ReplaceAllString(strings.ReplaceAll(arguments, " ", ""), "")
	if kind == HardTanh && strings.Contains(arguments, ",") {
		kind = Clip
	}
	d := descriptors[kind]
	if kind == GELU && strings.Contains(arguments, "tanh") {
		return GELUTanh.String()
	}
	if d.params == 0 {
		return d.name
	}
	if a, err := Parse(d.name + ":" + arguments); err == nil {
		return a.String()
	}
	return fmt.Sprintf("something like %s:%s", d.name, d.example)
}
