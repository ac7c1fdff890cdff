package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// variable names the environment variable that switches a mutant on.
const variable = "MINWIDTH_MUTANT"

// weave returns new contents for files of one package, which hold all its mutants at once, so
// that it is compiled only once. Each function starts with a mutated copy of its body for each of
// its mutants, behind a test of the variable.
func weave(mutants []mutant) (map[string]string, error) {
	files := map[string]string{}
	for _, m := range mutants {
		original, err := os.ReadFile(m.file)
		if err != nil {
			return nil, err
		}
		if files[m.file] == "" {
			files[m.file] = string(original)
		}
		pkg, header, branch, err := m.branch(string(original))
		if err != nil {
			return nil, fmt.Errorf("mutants.txt:%d: %w", m.line, err)
		}
		files[m.file] = strings.Replace(files[m.file], header, header+branch, 1)
		files[path.Join(m.folder(), "mutant_switch.go")] = fmt.Sprintf("package %s\nimport \"os\"\nvar activeMutant = os.Getenv(%q)\n", pkg, variable)
	}
	return files, nil
}

// branch returns the package's name, the mutant's function up to its brace, and what to insert there.
func (m mutant) branch(source string) (pkg, header, branch string, err error) {
	if n := strings.Count(source, m.text); n != 1 {
		return "", "", "", fmt.Errorf("%s has %q %d times, not once; update the mutant", m.file, m.text, n)
	}
	file, err := parser.ParseFile(token.NewFileSet(), m.file, source, 0)
	if err != nil {
		return "", "", "", err
	}
	at := file.FileStart + token.Pos(strings.Index(source, m.text))
	between := func(from, to token.Pos) string { return source[from-file.FileStart : to-file.FileStart] }
	for _, declaration := range file.Decls {
		if f, ok := declaration.(*ast.FuncDecl); ok && f.Pos() < at && at < f.End() {
			body := strings.Replace(between(f.Body.Lbrace+1, f.Body.Rbrace), m.text, m.replacement, 1)
			if f.Type.Results == nil {
				body += "\nreturn"
			}
			branch = fmt.Sprintf("\nif activeMutant == \"%d\" {%s\n}\n", m.line, usingEveryVariable(body))
			return file.Name.Name, between(f.Pos(), f.Body.Lbrace+1), branch, nil
		}
	}
	return "", "", "", fmt.Errorf("%q is in no function of %s", m.text, m.file)
}

var shortDeclaration = regexp.MustCompile(`(?m)^\t+([\w, ]+) := .*[^{,(\n]$`)

// usingEveryVariable lets a body compile although a dropped term was the only use of a variable.
func usingEveryVariable(body string) string {
	return shortDeclaration.ReplaceAllStringFunc(body, func(line string) string {
		names := strings.Split(shortDeclaration.FindStringSubmatch(line)[1], ", ")
		names = slices.DeleteFunc(names, func(name string) bool { return name == "_" })
		return line + "\n_ = " + strings.Join(names, "\n_ = ")
	})
}
