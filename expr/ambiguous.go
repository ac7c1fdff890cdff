package expr

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/activation"
)

var (
	anyName = regexp.MustCompile(`[a-z]\w*`)
	anyCall = regexp.MustCompile(`([a-z]\w*) *\(`)
)

// refuseConstructor refuses a target in which brackets may hold an activation's parameters, as in
// PyTorch's ELU(0.5), and not its argument. That is so if the target has no variable, or if an
// argument follows, as in ELU(0.5)(x).
func refuseConstructor(text string) error {
	if err := checkShape(text); err != nil {
		return err
	}
	varies := hasVariable(text)
	for _, match := range anyCall.FindAllStringSubmatchIndex(text, -1) {
		name := text[match[2]:match[3]]
		if !isActivation(name) {
			continue
		}
		family, _ := activation.ParseFamily(name)
		arguments, after := cutAtClosingBracket(text[match[1]:])
		takesParameters := family.Fixed == nil || family.Kind == activation.HardTanh && strings.Contains(arguments, ",")
		isApplied := strings.HasPrefix(strings.TrimSpace(after), "(")
		if !takesParameters || strings.TrimSpace(arguments) == "" || varies && (!isApplied || hasVariable(arguments)) {
			continue
		}
		call, intended := shorten(name+"("+arguments+")"), activation.Respell(family.Kind, arguments)
		point, parameters, hasParameters := strings.Cut(arguments, ",")
		if hasParameters {
			name += ":" + parameters
		}
		if act, err := activation.Parse(name); err == nil && !isApplied && !strings.Contains(point, "=") {
			return fmt.Errorf("%s has two readings: write %s for the activation with that parameter, "+
				"or %s(%s) for the constant that is its value at %[4]s", call, intended, act, shorten(point))
		}
		return fmt.Errorf("%s would be a value at a point: write %s for the activation, with its parameters after a colon",
			call, intended)
	}
	return nil
}

func hasVariable(text string) bool {
	return slices.ContainsFunc(anyName.FindAllString(text, -1), func(name string) bool {
		_, ok := variableIndex(name)
		return ok
	})
}

// cutAtClosingBracket splits text that follows an opening bracket.
func cutAtClosingBracket(text string) (inside, after string) {
	depth := 1
	for i := range len(text) {
		if depth += bracketStep(text[i]); depth == 0 {
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}
