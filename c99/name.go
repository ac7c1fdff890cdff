package c99

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// reservedWords lists the keywords of C, and the names of its library and of gcc's built-in functions.
//
//go:embed reserved.txt
var reservedWords string

// These patterns are compiled at need, so that no other command waits for them.
const (
	identifier = `^[A-Za-z][A-Za-z0-9_]*$`
	// reservedForms are those of types, of the macros of the two headers, and of families of the library.
	reservedForms = `_t$|^(FLT|DBL|LDBL|DEC|U?INT|SIZE|PTRDIFF|WCHAR|WINT|SIG)[0-9A-Z]*_|` +
		`^(atomic|cnd|mtx|thrd|tss|stdc)_[a-z]`
	// precisionSuffix ends the other versions of a mathematical function, such as expf.
	precisionSuffix = `(f|l|[fd](16|32|64|128)x?)$`
)

// NameOf returns the name of the function in the file at path: the file's own without the extension,
// with an underscore for each hyphen, dot or space.
func NameOf(path string) (string, error) {
	base := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	name := strings.NewReplacer("-", "_", ".", "_", " ", "_").Replace(base)
	return name, checkName(name)
}

func checkName(name string) error {
	if !regexp.MustCompile(identifier).MatchString(name) {
		return fmt.Errorf("%q cannot name a C function; start with a letter, and use only A-Z, a-z, 0-9 and _", name)
	}
	words, mathematical, _ := strings.Cut(reservedWords, "\n\n")
	stems := strings.Fields(mathematical)
	stem := regexp.MustCompile(precisionSuffix).ReplaceAllString(name, "")
	if regexp.MustCompile(reservedForms).MatchString(name) || slices.Contains(strings.Fields(words), name) ||
		slices.Contains(stems, name) || slices.Contains(stems, stem) {
		return fmt.Errorf("%q is reserved in C; choose another name, such as my_%s_net", name, name)
	}
	return nil
}
