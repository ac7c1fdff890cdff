package expr

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
)

func TestConstructorsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"ELU(0.5)":        `write elu:0.5 for the activation.* or elu:1\(0.5\) for the constant`,
		" Softplus (10) ": `write softplus:10 .* or softplus:1\(10\)`,
		"nn.CELU(1/2)":    `write celu:0.5 .* or celu:1\(1/2\)`,
		"-2*(elu(3))":     `write elu:3 .* or elu:1\(3\)`,
		"elu(2);elu(2)":   `two readings`,
		"Softplus(2,20)":  `like softplus:1 .* or softplus:20\(2\)`,
		"LeakyReLU(0.1)":  `write leakyrelu:0.1 for`,
		"ELU(alpha=0.5)":  `write elu:0.5 for`,
		"ELU(0.5)(x)":     `write elu:0.5 for`,
		"Hardtanh(-2, 2)": `write clip:-2,2 for`,
		"clip(0,1)":       `write clip:0,1 for`,
	} {
		_, err := ParseTarget(text, 1)
		require.Error(t, err, text)
		assert.Regexp(t, want, err.Error(), text)
	}
	for _, text := range []string{"elu:1(0.5)", "softplus(x)-softplus(0)", "relu(2)", "tanh(1)", "hardtanh(3)", "elu(x,0.5)"} {
		mustTarget(t, mustTarget(t, text, 1).String(), 1)
	}
}

func TestAFormulaKeepsTheConstantReading(t *testing.T) {
	p, err := ParseFormula("ELU(0.5)", 1)
	require.NoError(t, err)
	assert.Equal(t, "1/2", p.At([]Const{FromInt(-1)}, 64)[0].Exact.RatString())
	assert.Equal(t, "0.5", mustTarget(t, p.String(), 1).String())
}

func TestNoFunctionIsOfferedForAnother(t *testing.T) {
	for name := range strings.FieldsSeq(`sinh cosh asin acos asinh atanh atan2 log2 log10 erfc sinc silu prelu rrelu glu mish
		sqr cbrt cot sgn exp2 expm sin tan exp erf softsign hardswish logsigmoid pelu melu relu5 cosm tanc logb sigmoid2`) {
		if _, err := ParseTarget(name+"(x)", 1); err != nil {
			assert.NotContains(t, err.Error(), "did you mean", name)
		}
		if _, err := activation.Parse(name); err != nil {
			assert.NotContains(t, err.Error(), "did you mean", name)
		}
	}
}

func TestOtherNotationsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"np.sin(x)": `prefix "np."`, "2*math.pi*x": `prefix "math."`, "torch.nn.functional.relu(x)": `"torch.nn.functional."`,
		"x.abs()": "no methods", "x.^2": "write ^ without the dot", "sin(x) .* x1": "write * without", "x1./2": "write / without",
		"x[0]": "counted from 1", "x[:,0]": "counted from 1", "x(1)": "takes no index", "Sin[x]": "round brackets, as in sin(x)",
		"[x+1]*2": "group with round", "x^{2}": "LaTeX", `\sin(x)`: "LaTeX", "x_{1}": "LaTeX", "2π*x": "2*pi",
		"ReLU()": "empty", "elu(x, alpha=2)": "without their names", "f(x) = x^2": "what follows", "1 000*x": "two numbers",
		"sin(0,5*x)": "decimal takes a point", "elu:0,5": "decimal takes a point",
	} {
		_, err := ParseTarget(text, 1)
		assert.ErrorContains(t, err, want, text)
	}
	for text, want := range map[string]string{
		"0,2π": "product with *", "[0,1]x[-2pi,0]": "product with *", "0,np.pi": `prefix "np."`, `[0,\pi]`: "LaTeX",
		"0,0,5": "decimal takes a point", "[0 1]": "not a box", "[0;1]": "not a box",
		"0,1 where x<=0,5": "decimal takes a point", "0,1 where 0,5<=x": "decimal takes a point",
		"0,1 where x<0.1 or x>0.9": `no "or"`, "0,1 where x<0.1 || x>0.9": `no "or"`,
	} {
		_, err := ParseDomain(text)
		assert.ErrorContains(t, err, want, text)
	}
	assert.Len(t, mustDomain(t, "[0,1]^2 where 0<x<1,0<y<1").Strict, 4)
}
