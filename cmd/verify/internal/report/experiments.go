package report

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"github.com/minwidth/minwidth/cmd/verify/internal/picture"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/supnorm"
	"github.com/minwidth/minwidth/train"
	"github.com/minwidth/minwidth/train/dataset"
	"github.com/minwidth/minwidth/train/experiments"
)

// widthFour is Figure 4.
func widthFour(ctx context.Context, f *figure) error { return rotation(ctx, f, 4, "") }

// widthThree is Figure 6.
func widthThree(ctx context.Context, f *figure) error {
	return rotation(ctx, f, 3, " A small mean error says nothing of the largest, and the map shows where that lies.")
}

// rotation draws the kept network of that width for rot_2, and certifies it afresh.
func rotation(ctx context.Context, f *figure, width int, remark string) error {
	const target = "rot:2"
	runs, err := experiments.Kept()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(runs, func(r experiments.Run) bool { return r.Target == target && r.Width == width })
	if i < 0 {
		return fmt.Errorf("no network of width %d is kept for %s", width, target)
	}
	run := runs[i]
	var problem supnorm.Problem
	net, err := run.Network()
	if problem.Network = net; err != nil {
		return err
	}
	if problem.Target, err = expr.ParseTarget(target, 2); err != nil {
		return err
	}
	if problem.Domain, err = expr.ParseDomain("disk"); err != nil {
		return err
	}
	set, _, err := dataset.New(ctx, problem.Target, problem.Domain)
	if err != nil {
		return err
	}
	result, err := supnorm.Certify(ctx, problem, supnorm.Options{Tol: big.NewRat(1, 1000), Threads: 1})
	if err != nil {
		return err
	}
	for i, p := range picture.Sets(set, picture.Outputs(net, set.Inputs)).Split(partWidth-10, partWidth-20) {
		f.add([]string{"The target's values", "The network's values"}[i]+" at the training points", p)
	}
	errorMap := picture.Error(picture.Comparison{Problem: problem}, result)
	errorMap.Width, errorMap.Height = partWidth+70, partWidth-40
	f.add("The error over the disk, and the witness", errorMap)
	f.Caption = fmt.Sprintf("The 2-rotation map and our ELU network of width %d and depth %d, at the %d training points of DISK, and the error "+
		"over the disk. A point's colour tells the direction of its target. The losses are %.2e in training and %.2e in validation, and "+
		"the sup error is proved to lie %s.%s", width, run.Depth, set.Len(), run.TrainMSE, run.ValidationMSE, supText(result), remark)
	f.Commands = []string{run.Command}
	return nil
}

// lossByDepth is Figure 5, from the recorded runs.
func lossByDepth(_ context.Context, f *figure) error {
	runs, err := experiments.Width3()
	if err != nil {
		return err
	}
	if len(runs) == 0 {
		return errors.New("no runs are recorded")
	}
	var depths []int
	training, validation := picture.Series{Name: "training"}, picture.Series{Name: "validation"}
	sup, worst := picture.Series{Name: "sup, at least"}, picture.Series{Name: "worst training point"}
	met := "In these runs no depth has both under"
	for _, r := range slices.Backward(runs) {
		lower, err := strconv.ParseFloat(r.Lower, 64)
		if err != nil {
			return err
		}
		depths, sup.Values, worst.Values = append(depths, r.Depth), append(sup.Values, lower), append(worst.Values, r.TrainWorst)
		training.Values, validation.Values = append(training.Values, r.TrainMSE), append(validation.Values, r.ValidationMSE)
		if max(r.TrainMSE, r.ValidationMSE) < train.DefaultGoal {
			met = fmt.Sprintf("In these runs depth %d is the first with both under", r.Depth)
		}
	}
	losses := picture.Losses("depth", "mean squared error", depths, train.DefaultGoal, training, validation)
	largest := picture.Losses("depth", "largest error", depths, 0, sup, worst)
	losses.Title, largest.Title = "(a) The losses", "(b) The largest error"
	for _, p := range []*picture.Picture{losses, largest} {
		p.Width, p.Height = 300, 220
		f.add(p.Title+" against depth", p)
	}
	f.Caption = fmt.Sprintf("Recorded runs on the 2-rotation map at width 3. (a) The two losses of the best network at each depth. %s the "+
		"paper's threshold; more starts can do better, as in Figure 6. (b) The same networks' errors: a certified lower bound on the sup over the disk, and the worst "+
		"at a training point. Failed training proves nothing.", met)
	f.Commands = []string{runs[len(runs)/2].Command}
	return nil
}
