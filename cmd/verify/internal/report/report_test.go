package report

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/paper"
)

func written(ctx context.Context, t *testing.T, claims ...paper.Claim) string {
	t.Helper()
	page, err := Render(ctx, claims)
	require.NoError(t, err)
	return string(page)
}

func TestPage(t *testing.T) {
	page := written(t.Context(), t, paper.Claim{
		ID: "yzz-lemma-15", Source: paper.YZZ, Title: "Lemma 15", Status: paper.Repaired, Matched: true,
		Statement: "<script>a<b</script>", Finding: "A finding.", Argument: "A written step.", Command: "verify paper yzz-lemma-15",
		Checks: []paper.Check{{Text: "A check.", Command: "verify lemma15 --eps 1", Exit: 1}},
	})
	for _, want := range []string{
		"The result matches the record", "&lt;script&gt;a&lt;b", "A finding.", "A written step.", "A check.",
		"verify lemma15 --eps 1  # exit 1", "verify paper yzz-lemma-15", "holds after a repair",
		"exactly 9/80", "between 0.10122 and 0.10123", // Figures 2 and 3
	} {
		assert.True(t, strings.Contains(page, want), want)
	}
	figures := strings.Split(page, "<figure ")[1:]
	require.Len(t, figures, 6)
	for i, figure := range figures {
		assert.GreaterOrEqual(t, strings.Count(figure, "<svg"), 2, "Figure %d", i+1)
	}
	assert.NotRegexp(t, `<script|<link|src=|href="[^#d]|ZgotmplZ`, page)
}

func TestInterruptedRunStillGivesAPage(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	page := written(ctx, t, paper.Claim{ID: "hwang-lemma-9", Source: paper.Hwang, Status: paper.Undecided, Recorded: paper.Cited})
	for _, want := range []string{"Not confirmed: 1 of 1", "The record says: cited, not checked", "Not drawn"} {
		assert.True(t, strings.Contains(page, want), want)
	}
}

func TestAPageWithFewerGapsOutranks(t *testing.T) {
	page := func(claims []paper.Claim, figures ...figure) []byte {
		document, err := layOut(claims, figures)
		require.NoError(t, err)
		return document
	}
	done := paper.Claim{ID: "hwang-lemma-9", Source: paper.Hwang, Status: paper.Cited}
	open, other, differing := done, done, done
	open.Status, other.ID, differing.Status = paper.Undecided, "hwang-lemma-16", paper.Different
	outranks := func(earlier paper.Claim, later ...paper.Claim) bool {
		return Outranks(page([]paper.Claim{earlier}), page(later), later)
	}
	assert.True(t, outranks(done, open))
	claims := []paper.Claim{done}
	assert.True(t, Outranks(page(claims), page(claims, figure{Caption: notDrawn}), claims))
	assert.False(t, outranks(open, done))
	assert.False(t, outranks(other, open))
	assert.False(t, outranks(done, open, differing))
}
