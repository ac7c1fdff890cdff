package network

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTooManyWeightsAreRefusedBeforeAnyIsRead(t *testing.T) {
	// The first weight is no number, which the parser would report first.
	_, err := ParseJSON([]byte(`{"layers": [{"Weights": [["?"` + strings.Repeat(",0", MaxWeights) + `]]}]}`))
	assert.ErrorIs(t, err, errTooManyWeights)
}

func TestEntriesOfList(t *testing.T) {
	assert.Equal(t, 4, entriesOfList([]byte(`[[1, "max(1,2)"], ["\",]", 4]], "bias": [1, 2]`), 10))
	assert.Equal(t, 3, entriesOfList([]byte(`[[1, 2, 3, 4, 5]]`), 2))
}
