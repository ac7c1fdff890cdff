package rocq_test

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/nettest"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/paper"
	"github.com/minwidth/minwidth/rocq"
)

// folder is where one test runs the program and coqc.
type folder struct {
	*testing.T
	path string
}

func newFolder(t *testing.T) folder {
	if os.Getenv("ROCQ_VERIFY") == "" {
		t.Skip("this needs coqc and minutes; run make test-rocq")
	}
	f := folder{t, t.TempDir()}
	testdata, err := filepath.Abs("../testdata")
	require.NoError(t, err)
	require.NoError(t, os.Symlink(testdata, filepath.Join(f.path, "testdata")))
	require.NoError(t, os.Symlink(os.Getenv("ROCQ_VERIFY"), filepath.Join(f.path, "verify")))
	return f
}

func (f folder) write(name, text string) {
	require.NoError(f, os.WriteFile(filepath.Join(f.path, name), []byte(text), 0o600))
}

// export runs a command with --certificate, and returns the theorem of what it wrote.
func (f folder) export(command string) string {
	script := "PATH=.:$PATH; " + command + " --certificate proof.json; verify check proof.json --rocq exported.v"
	shell := exec.CommandContext(f.Context(), "sh", "-c", script)
	shell.Dir = f.path
	output, _ := shell.CombinedOutput() // the exit status is the verdict
	source, err := os.ReadFile(filepath.Join(f.path, "exported.v"))
	require.NoError(f, err, "%s\n%s", command, output)
	return string(source)
}

func (f folder) compile(source string) (output string, err error) {
	f.write("theorem.v", source)
	// The limit is on CPU seconds, so a busy machine gives the same result.
	coqc := exec.CommandContext(f.Context(), "sh", "-c", "ulimit -t 600; exec coqc theorem.v")
	coqc.Dir = f.path
	printed, err := coqc.CombinedOutput()
	require.NotNil(f, coqc.ProcessState, err)
	f.Logf("coqc took %.1f s of CPU", (coqc.ProcessState.UserTime() + coqc.ProcessState.SystemTime()).Seconds())
	return string(printed), err
}

// standardAxiom matches the axioms of the standard library's reals, machine integers and floats.
var standardAxiom = regexp.MustCompile(`^((ClassicalDedekindReals|FunctionalExtensionality|Classical_Prop|` +
	`PrimInt63|Uint63|Sint63|PrimFloat|FloatAxioms)\.\w+|sig_forall_dec|sig_not_dec|classic)$`)

func (f folder) accepts(source string) {
	output, err := f.compile(source)
	require.NoError(f, err, output)
	assert.Empty(f, output)
}

// Listing the assumptions takes longer than most proofs, so it is done once for each template.
func TestCoqcNeedsOnlyStandardAxioms(t *testing.T) {
	for _, command := range []string{"bound --act elu --eps 0.3 --interval -9,inf", "lemma15", "lemma11"} {
		t.Run(command, func(t *testing.T) {
			f := newFolder(t)
			output, err := f.compile(f.export("verify "+command) + "\nPrint Assumptions certified.\n")
			require.NoError(t, err, output)
			axioms, found := strings.CutPrefix(output, "Axioms:\n")
			require.True(t, found, output)
			for _, name := range regexp.MustCompile(`(?m)^\S+`).FindAllString(axioms, -1) {
				assert.Regexp(t, standardAxiom, name)
			}
		})
	}
}

func proves(t *testing.T, name, command string) {
	t.Run(name, func(t *testing.T) {
		f := newFolder(t)
		f.write("line.json", lineNetwork)
		f.accepts(f.export(command))
	})
}

const lineNetwork = `{"format": "minwidth-network", "version": 1,
	"layers": [{"weights": [[1]], "bias": [0], "activation": "identity"}]}`

func TestCoqcAcceptsEachKindOfTheorem(t *testing.T) {
	for _, c := range [][2]string{
		{"negative slopes", "verify lemma15 --slope -0.5 --target-slope 0.25 --interval -2,3"},
		{"steep slopes", "verify lemma15 --slope 3 --target-slope -1 --interval -1/3,1"},
		{"relu", "verify lemma15 --slope 0 --target-slope 0.5"},
		{"tie at infinity", "verify certify line.json --target 'x+0.3*tanh(x)' --domain -inf,inf --eps 0.3"},
		{"tie of a sine", "verify certify line.json --target 'x+sin(x)' --domain 0,3 --eps 1"},
		{"exact root at a witness", "verify prove line.json --domain 0.09,0.09 --claim 'sqrt(y1)<0.3'"},
		{"root at an end", "verify certify line.json --target 'sqrt(x-0.1)+(x-0.1)^1.5' --domain 0.1,1"},
		{"partial functions", "verify certify line.json --target 'log(x)/(1+x)+x^0.3+tan(x/2)+x^-2' --domain 0.5,2"},
		{"irrational ends", "verify certify line.json --target 'cos(x)+e' --domain -pi,pi/2"},
		{"constraints", "verify certify line.json --target 'log(x)' --domain -1,3 --where 'x>=0.5, sqrt(x)<1.5'"},
		{"tie at a constraint", "verify certify line.json --target 'abs(x)/3' --domain -1,1 --where 'x>=-1/3' --eps 2/3"},
		{"tie at an edge", "verify certify line.json --target 0 --domain 0,1 --where 'x<=1/3' --eps 1/3"},
		{"claims", "verify prove line.json --domain 0,2 --claim 'y1<=1/3 or x>1/3' --claim 'sin(y1)<=1'"},
		{"false claim", "verify prove testdata/appendix-c.json --domain disk --claim 'y1<0.9 and y2<0.9'"},
		{"ranges", "verify range line.json --domain 0,2 --of 'max(sin(3*y1),y1/4)'"},
		{"same term", "verify bound --act elu --eps 0.3 --interval -9,inf --out a.json && " +
			"verify certify a.json --against a.json --domain -inf,inf --eps 0"},
		{"two outputs", "verify approximate --target 'x^2;sin(x)' --domain -1,1 --act relu --eps 0.1"},
		{"two networks", "verify approximate --target 'x^2' --domain -1,1 --act relu --eps 0.1 --out a.json && " +
			"verify convert a.json --to elu --domain -1,1 --eps 0.01 --out b.json"},
	} {
		proves(t, c[0], c[1])
	}
}

func TestCoqcAcceptsAChainOfDepth90(t *testing.T) {
	proves(t, "built", "verify bound --act elu --eps 0.01 --interval -9,inf")
	kept, err := filepath.Abs("../bench/nets/elu-chain-90.json")
	require.NoError(t, err)
	proves(t, "kept", "verify certify '"+kept+"' --target leakyrelu:0.1 --domain -9,0 --tol 1e-9")
}

func TestCoqcAcceptsEachFunction(t *testing.T) {
	for _, names := range []string{
		"relu leakyrelu:-0.2 elu:2 celu:2 selu softplus:2 hardtanh relu6 clip:0.3,0.4 sigmoid",
		"gelu:tanh silu mish hardswish softsign abs expm1 log1p log2 log10 reciprocal",
		"sinh cosh asin acos atan asinh atanh",
	} {
		target := strings.ReplaceAll(names, " ", "(x)+") + "(x)+acosh(1+x)"
		proves(t, names, fmt.Sprintf("verify certify line.json --target '%s' --domain 0.2,0.6 --tol 1e-9", target))
	}
}

func TestCoqcAcceptsThePapersClaims(t *testing.T) {
	// A stopped run lists the commands and computes nothing.
	ctx, stop := context.WithCancel(t.Context())
	stop()
	claims, err := paper.Run(ctx)
	require.NoError(t, err)
	seen := map[string]bool{}
	for _, claim := range claims {
		for _, check := range claim.Checks {
			if check.Rocq && !seen[check.Command] {
				seen[check.Command] = true
				proves(t, claim.ID, check.Command)
			}
		}
	}
	assert.NotEmpty(t, seen)
}

func TestCoqcAcceptsEveryKeptCertificateThatExports(t *testing.T) {
	paths, err := filepath.Glob("../testdata/certificates/*.json")
	require.NoError(t, err)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			f := newFolder(t)
			file, err := certificate.ReadFile(path)
			require.NoError(t, err)
			report, err := certificate.Check(t.Context(), file, certificate.Options{})
			require.NoError(t, err)
			theorem, err := rocq.Export(t.Context(), file, report)
			if err != nil {
				t.Skip("refused: ", err)
			}
			f.accepts(string(theorem.Source))
		})
	}
}

func TestCoqcAcceptsRandomProblems(t *testing.T) {
	const problems = 24
	for seed := range uint64(problems) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			f, rng := newFolder(t), rand.New(rand.NewPCG(seed, 0))
			var net *network.Network
			var target, domain string
			if seed%2 == 0 { // coarse weights make ties, and slopes that cancel towards infinity
				layers, _ := nettest.Random(rng, 1, "relu", "leakyrelu:0.1", "elu:1", "hardtanh", "tanh", "softplus:1")
				net = nettest.Parse(t, layers)
				target = nettest.Pick(rng, "0", "hardtanh(x)", "atan(x)", "exp(-x^2)")
				domain = nettest.Pick(rng, "-1,inf", "-inf,1/3", "-inf,inf", "-2,5")
			} else {
				inputs := []int{1, 1, 2, 1, 1, 5}[seed/2%6]
				act := nettest.Pick(rng, "relu", "selu", "tanh", "softplus", "silu", "mish", "softsign", "gelu:tanh")
				net = nettest.Gaussian(t, rng, []int{inputs, 3, 3, 1}, act)
				target = nettest.Pick(rng, "abs(x1)", "sin(3*x1)", "x1^2/3", "max(x1,0.3)", "exp(-x1)")
				domain = fmt.Sprintf("[-1.5,2]^%d", inputs)
			}
			require.NoError(t, network.WriteFile(filepath.Join(f.path, "net.json"), net))
			f.accepts(f.export(fmt.Sprintf("verify certify net.json --target '%s' --domain '%s'", target, domain)))
		})
	}
}

func TestCoqcAcceptsRandomSlopes(t *testing.T) {
	const problems = 6
	rng := rand.New(rand.NewPCG(15, 0))
	for range problems {
		flags := fmt.Sprintf("--slope %d/10 --target-slope %d/10 --interval -%d/2,%d/2",
			rng.IntN(40)-15, rng.IntN(40)-15, 1+rng.IntN(6), 1+rng.IntN(6))
		proves(t, flags, "verify lemma15 "+flags)
	}
}

func TestCoqcRejectsABoundThatIsJustWrong(t *testing.T) {
	const elu = "verify bound --act elu --eps 0.3 --interval -9,inf"
	const leaky = "verify bound --act leakyrelu:0.2 --target leakyrelu:0.1 --interval -9,inf --eps 0.3"
	// The true values are 0.10122216615121717..., 9/80, 2/45 and 1/2.
	for _, c := range []struct{ name, command, right, wrong, lemma string }{
		{"upper", elu, "0.101222166151218", "0.101222166151216", "upper_bound_holds"},
		{"lower", elu, "0.101222166151217", "0.101222166151219", "lower_bound_holds"},
		{"tie", leaky, "0.1125", "0.112499999999999999999999999999", "upper_bound_holds"},
		{"least distance", "verify lemma15", "2 / 45", "2000000001 / 45000000000", "knee_left"},
		{"best network", "verify lemma15", "2 / 45", "1999999999 / 45000000000", "attained"},
		{"margin", "verify lemma11", "margin : R := 0.5", "margin : R := 0.500000001", "certified"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFolder(t)
			source := f.export(c.command)
			require.Contains(t, source, c.right)
			// The checker's copy of the number changes too, so that only the mathematics can fail.
			source = strings.NewReplacer(c.right, c.wrong, code(c.right), code(c.wrong)).Replace(source)
			output, err := f.compile(source)
			require.Error(t, err)
			assert.Equal(t, c.lemma, failedLemma(t, source, output), output)
			assert.Regexp(t, `"true = true"|Cannot find witness`, output)
		})
	}
}

// code is the checker's spelling of a decimal below 1.
func code(decimal string) string {
	digits, ok := new(big.Int).SetString(strings.TrimPrefix(decimal, "0."), 10)
	if !ok {
		return decimal
	}
	return fmt.Sprintf("(%v # 1%s)", digits, strings.Repeat("0", len(decimal)-len("0.")))
}

func failedLemma(t *testing.T, source, output string) string {
	var line int
	_, err := fmt.Sscanf(output, `File "./theorem.v", line %d`, &line)
	require.NoError(t, err, output)
	before := strings.Join(strings.Split(source, "\n")[:line], "\n")
	names := regexp.MustCompile(`(?m)^(?:Lemma|Theorem) (\w+)`).FindAllStringSubmatch(before, -1)
	require.NotEmpty(t, names, output)
	return names[len(names)-1][1]
}
