package paper

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

func (e entry) id() string {
	prefix := map[Source]string{YZZ: "yzz", Hwang: "hwang"}[e.source]
	return strings.Join(words(prefix+" "+e.title), "-")
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// IDs lists the claims in the order of the papers, without running them.
func IDs() (ids []string) {
	for _, e := range catalogue() {
		ids = append(ids, e.id())
	}
	return ids
}

// UnknownError reports an id that no claim has.
type UnknownError struct{ ID string }

func (e *UnknownError) Error() string { return fmt.Sprintf("no claim has the id %q", e.ID) }

// choose keeps the entries that the ids name. Letter case and punctuation do not count, and an id
// without a paper means Yang, Zhou and Zhou's, as in the commands lemma11 and lemma15.
func choose(entries []entry, ids []string) ([]entry, error) {
	if len(ids) == 0 {
		return entries, nil
	}
	wanted := map[string]bool{}
	for _, id := range ids {
		typed := strings.Join(words(id), "")
		i := slices.IndexFunc(entries, func(e entry) bool {
			key := strings.ReplaceAll(e.id(), "-", "")
			return key == typed || key == "yzz"+typed
		})
		if i < 0 {
			return nil, &UnknownError{id}
		}
		wanted[entries[i].id()] = true
	}
	return slices.DeleteFunc(entries, func(e entry) bool { return !wanted[e.id()] }), nil
}
