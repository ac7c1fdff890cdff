package taylor_test

import (
	"testing"

	"github.com/minwidth/minwidth/internal/vector"
	"github.com/minwidth/minwidth/internal/vector/doubledouble"
)

// Double-doubles give the same results at every level, and serve only Taylor models.
func TestModelsHoldInDoubleDoubles(t *testing.T) {
	type double = doubledouble.Number
	for name, test := range map[string]func(*rig[double]){
		"approximants": approximantsHold[double], "networks": networksHold[double], "targets": targetsHold[double],
		"extreme weights": extremeWeightsHold[double], "deep networks": deepNetworksHold[double],
		"convergence": remaindersConverge[double], "images": imagesAndSlopesHold[double], "spans": spansHold[double],
		"graphs": graphsHold[double], "operations": operationsHold[double], "restrictions": restrictionsHold[double],
		"bounds": boundsHold[double], "lost models": lostModelsStayLost[double], "balls": ballsHold[double],
		"kinks": gradientsHoldAcrossKinks[double], "tables": tablesHold[double], "inputs": inputsHold[double],
	} {
		run(t, name, doubledouble.New(vector.Best()), test)
	}
}
