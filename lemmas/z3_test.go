package lemmas_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate/fit"
)

func smt(r *big.Rat) string {
	text := fmt.Sprintf("(/ %d.0 %d.0)", new(big.Int).Abs(r.Num()), r.Denom())
	if r.Sign() < 0 {
		return "(- " + text + ")"
	}
	return text
}

// closerThan asks whether some network is closer than eps. It states the layers as they are, with
// weights of ±1, and shares no reasoning with the product. The error is greatest at an end, at 0 or
// at a knee, and a layer has one knee, or two if a fold comes before it.
func closerThan(p *fit.Problem, eps *big.Rat) string {
	var q strings.Builder
	say := func(format string, args ...any) { fmt.Fprintf(&q, format+"\n", args...) }
	lo, hi := smt(p.Outer.Lo), smt(p.Outer.Hi)
	say("(define-fun leaky ((a Real) (x Real)) Real (ite (< x 0) (* a x) x))")
	say("(define-fun h0 ((x Real)) Real x) (declare-const v Real) (declare-const c Real)")
	points := []string{lo, "0.0", hi}
	for i := 1; i <= p.Depth; i++ {
		// A knee beyond the layer's inputs can move to their edge, so each is the image of a point.
		say("(declare-const w%d Bool) (declare-const k%[1]d Real) (assert (<= %s k%[1]d %[3]s))", i, lo, hi)
		say("(define-fun h%d ((x Real)) Real (let ((z (- (h%d x) (h%[2]d k%[1]d)))) (leaky %[3]s (ite w%[1]d z (- z)))))", i, i-1, smt(p.Slope))
		points = append(points, fmt.Sprint("k", i))
	}
	if p.Slope.Sign() < 0 && p.Depth == 2 {
		say("(declare-const twin Real) (assert (= (h1 twin) (h1 k2))) (assert (<= (* (- twin k1) (- k2 k1)) 0))")
		points = append(points, fmt.Sprintf("(ite (<= %s twin %s) twin 0.0)", lo, hi))
	}
	for _, x := range points {
		say("(assert (< (- %s) (- (+ (* v (h%d %s)) c) (leaky %s %[3]s)) %[1]s))", smt(eps), p.Depth, x, smt(p.TargetSlope))
	}
	say("(check-sat-using (then simplify qfnra-nlsat))")
	return q.String()
}

// z3 returns sat, unsat or timeout.
func z3(t testing.TB, query string, seconds int) string {
	if _, err := exec.LookPath("z3"); err != nil {
		t.Skip("z3 is not installed")
	}
	command := exec.CommandContext(t.Context(), "z3", "-in", "-T:"+strconv.Itoa(seconds))
	command.Stdin = strings.NewReader(query)
	out, err := command.Output()
	answer := strings.TrimSpace(string(out))
	require.Contains(t, []string{"sat", "unsat", "timeout"}, answer, "%v", err)
	return answer
}

// Z3_PROBLEMS raises the number of problems, and adds deeper ones.
func TestZ3Agrees(t *testing.T) {
	count, deepest := 10, 1
	if n, err := strconv.Atoi(os.Getenv("Z3_PROBLEMS")); err == nil {
		count, deepest = n, 2
	}
	random := rand.New(rand.NewPCG(15, 1))
	problems := []problem{{"0.1", "0.2", "[-1,1]", 1}, {"0.7", "0.4", "[-1,1]", 2}}
	for i := range count {
		problems = append(problems, randomProblem(random, 1+i%deepest))
	}
	decided := 0
	for _, p := range problems {
		result := p.solve(t)
		below, _, root := result.Lower.Parts()
		if root != nil {
			below, _ = result.Lower.Enclose(24).Lo().Rat(nil)
		}
		above, _ := result.Upper.Add(fit.Rat(big.NewRat(1, 10000))).Enclose(24).Hi().Rat(nil)
		closer, within := z3(t, closerThan(result.Problem, below), 5), z3(t, closerThan(result.Problem, above), 5)
		require.NotEqual(t, "sat", closer, "%v", p)
		require.NotEqual(t, "unsat", within, "%v", p)
		if closer == "unsat" && within == "sat" {
			decided++
		}
	}
	t.Logf("z3 confirmed both bounds on %d of %d problems, and ran out of time on the rest", decided, len(problems))
	require.Greater(t, decided, len(problems)/2)
}

// BenchmarkAgainstZ3 times two whole processes: verify, which finds and proves the distance, and z3,
// which is told it and shows only that no network is closer.
func BenchmarkAgainstZ3(b *testing.B) {
	const program = "../bin/verify"
	if _, err := exec.LookPath(program); err != nil {
		b.Skip("run make build first")
	}
	for depth := 1; depth <= 3; depth++ {
		b.Run(fmt.Sprint("depth", depth), func(b *testing.B) {
			result := problem{"0.1", "0.2", "[-1,1]", depth}.solve(b)
			start := time.Now()
			answer := z3(b, closerThan(result.Problem, rat(b, result.Claim.Lower)), 60)
			peer := time.Since(start)
			require.NotEqual(b, "sat", answer)
			b.Log("z3:", answer)
			for b.Loop() {
				require.NoError(b, exec.Command(program, "lemma15", "--depth", strconv.Itoa(depth), "--eps", result.Claim.Lower).Run())
			}
			b.ReportMetric(peer.Seconds(), "z3-seconds")
			b.ReportMetric(peer.Seconds()*float64(b.N)/b.Elapsed().Seconds(), "times-faster")
		})
	}
}
