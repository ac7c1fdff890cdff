package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"verify": main, "panicking": panicking})
}

func TestScripts(t *testing.T) { runScripts(t, "testdata") }

// runScripts runs each script in a folder as a user would, in processes of their own.
// $ROOT is the top of the module.
func runScripts(t *testing.T, folder string) {
	testscript.Run(t, testscript.Params{
		Dir:                 folder,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			root, err := filepath.Abs("../..")
			env.Setenv("ROOT", root)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "refuses": refuses, "has": has, "ordered": ordered, "within": within,
		},
	})
}

// exits CODE ARGS... runs verify and demands that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	var failure *exec.ExitError
	if err := ts.Exec("verify", args[1:]...); errors.As(err, &failure) {
		code = failure.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// refuses PATTERN ARGS... demands exit code 2, no output, and one line that matches on stderr.
func refuses(ts *testscript.TestScript, _ bool, args []string) {
	exits(ts, false, append([]string{"2"}, args[1:]...))
	line := regexp.MustCompile(`\Averify: .*(` + args[0] + `).*\n\z`)
	complaint := ts.ReadFile("stderr")
	if ts.ReadFile("stdout") != "" || !line.MatchString(complaint) || strings.Contains(complaint, "internal error") {
		ts.Fatalf("want only one line on stderr, matching %q", args[0])
	}
}

// has KEY=JSON... compares values in the JSON on stdout. A key is a path such as outputs.0.lower.
func has(ts *testscript.TestScript, _ bool, args []string) {
	for _, arg := range args {
		key, want, _ := strings.Cut(arg, "=")
		got, err := json.Marshal(lookUp(ts, key))
		ts.Check(err)
		if string(got) != want {
			ts.Fatalf("%s is %s, want %s", key, got, want)
		}
	}
}

// ordered A <= B < C... checks a chain of numbers and keys exactly.
func ordered(ts *testscript.TestScript, _ bool, args []string) {
	for ; len(args) >= 3; args = args[2:] {
		order := operand(ts, args[0]).Cmp(operand(ts, args[2]))
		if !slices.Contains(map[string][]int{"<": {-1}, "<=": {-1, 0}}[args[1]], order) {
			ts.Fatalf("%s is false", strings.Join(args[:3], " "))
		}
	}
}

// within TOL [LOWER UPPER] demands 0 <= upper - lower <= TOL*|upper|.
func within(ts *testscript.TestScript, _ bool, args []string) {
	args = append(args, "lower", "upper")
	tol, lower, upper := operand(ts, args[0]), operand(ts, args[1]), operand(ts, args[2])
	width := new(big.Rat).Sub(upper, lower)
	if width.Sign() < 0 || width.Cmp(tol.Mul(tol, upper.Abs(upper))) > 0 {
		ts.Fatalf("the enclosure is not within %s", args[0])
	}
}

func operand(ts *testscript.TestScript, word string) *big.Rat {
	if value, ok := new(big.Rat).SetString(word); ok {
		return value
	}
	text, _ := lookUp(ts, word).(string)
	value, ok := new(big.Rat).SetString(text)
	if !ok {
		ts.Fatalf("%s is not a finite number in a string", word)
	}
	return value
}

func lookUp(ts *testscript.TestScript, path string) (value any) {
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for key := range strings.SplitSeq(path, ".") {
		switch container := value.(type) {
		case map[string]any:
			value = container[key]
		case []any:
			index, err := strconv.Atoi(key)
			ts.Check(err)
			value = container[index]
		default:
			ts.Check(fmt.Errorf("the output has no %s", path))
		}
	}
	return value
}
