package c99

import (
	"embed"
	"regexp"
	"strings"
)

// functions has a file for each C function, whose name there starts with net_.
//
//go:embed functions/*.c
var functions embed.FS

var libraryName = regexp.MustCompile(`\bnet_(\w+)`)

// invoke returns a call of a function of the library, which the file then defines.
func (w *writer) invoke(function string, arguments ...string) string {
	w.define(function)
	return w.name + "_" + function + "(" + strings.Join(arguments, ", ") + ")"
}

// define adds a function to the file, after those that it calls.
func (w *writer) define(function string) {
	if w.defined[function] {
		return
	}
	w.defined[function] = true
	text, err := functions.ReadFile("functions/" + function + ".c")
	if err != nil {
		panic("c99: " + err.Error())
	}
	for _, callee := range libraryName.FindAllSubmatch(text, -1) {
		w.define(string(callee[1]))
	}
	w.library.Write(libraryName.ReplaceAll(text, []byte(w.name+"_$1")))
	w.library.WriteString("\n")
}
