package network

import (
	"bytes"
	"compress/gzip"
	"errors"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
)

func TestFilesRoundTripExactly(t *testing.T) {
	n := parse(t, sample)
	n.Layers[1].Weights = []expr.Const{expr.FromFloat64(0.1), expr.FromFloat64(math.SmallestNonzeroFloat64)}
	n.Layers[1].Bias[0] = expr.FromRat(big.NewRat(-22, 7))
	path := filepath.Join(t.TempDir(), "net.JSON")
	require.NoError(t, n.WriteFile(path))

	back, err := ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, marshal(t, n), marshal(t, back))
	weight, _ := back.Layers[1].Weights[0].Rat()
	assert.Equal(t, "3602879701896397/36028797018963968", weight.String())
}

func TestRefusedWritesLeaveNoFile(t *testing.T) {
	dir := t.TempDir()
	assert.ErrorContains(t, parse(t, sample).WriteFile(filepath.Join(dir, "net.txt")), "end the name with .json")
	assert.ErrorContains(t, new(Network).WriteFile(filepath.Join(dir, "net.json")), "no layers")
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, entries)
}

func TestOnlyNumbersThatCanBeReadBackAreWritten(t *testing.T) {
	tooLong := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(number.MaxDigits), nil))
	longest := new(big.Rat).Sub(big.NewRat(1, 1), tooLong)
	n, path := parse(t, sample), filepath.Join(t.TempDir(), "net.json")
	n.Layers[1].Bias[0] = expr.FromRat(tooLong)
	assert.ErrorContains(t, n.WriteFile(path), "layer 2, bias 1")
	assert.NoFileExists(t, path)

	n.Layers[1].Bias[0] = expr.FromRat(longest)
	require.NoError(t, n.WriteFile(path))

	steep, err := activation.New(activation.LeakyReLU, tooLong)
	require.NoError(t, err)
	n.Layers[1].Activations = []activation.Activation{steep}
	assert.ErrorContains(t, n.WriteFile(path), "limit of 100000 digits")
}

func TestReadFileNamesTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "net.json")
	_, err := ReadFile(path)
	assert.ErrorIs(t, err, os.ErrNotExist)

	require.NoError(t, os.WriteFile(path, nil, 0o600))
	_, err = ReadFile(path)
	assert.ErrorContains(t, err, path+": the file is empty")

	require.NoError(t, os.Truncate(path, MaxFileBytes+1))
	_, err = ReadFile(path)
	assert.ErrorIs(t, err, errTooLarge)
}

func TestTheLimitAppliesToWhatAFileInflatesTo(t *testing.T) {
	contents, tooLarge := bytes.Repeat([]byte("ab"), 5000), errors.New("too large")
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, err := w.Write(contents)
	require.NoError(t, errors.Join(err, w.Close()))
	path := filepath.Join(t.TempDir(), "net.json.GZ")
	require.NoError(t, os.WriteFile(path, compressed.Bytes(), 0o600))

	data, err := ReadAtMost(path, 10_000, tooLarge)
	require.NoError(t, err)
	assert.Equal(t, contents, data)
	_, err = ReadAtMost(path, 9_999, tooLarge)
	require.ErrorIs(t, err, tooLarge)

	for _, damaged := range [][]byte{compressed.Bytes()[:compressed.Len()-1], contents, nil} {
		require.NoError(t, os.WriteFile(path, damaged, 0o600))
		_, err = ReadAtMost(path, 10_000, tooLarge)
		require.ErrorContains(t, err, "it is damaged")
	}
}
