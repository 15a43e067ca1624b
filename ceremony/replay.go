package ceremony

import (
	"context"
	"io"

	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/ceremony/internal/mpc"
	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// replay checks the points of every step, and returns the setup that they lead to.
func (f Folder) replay(ctx context.Context, t *Transcript) (*mpc.Setup, error) {
	t.pairs = nil // Keys from an earlier check must not outlive one that fails.
	setup, err := f.newSetup(t)
	if err != nil {
		return nil, err
	}
	var checked, total int64
	for _, step := range t.Steps {
		total += step.pointBytes
	}
	if len(t.Steps) == 1 && total == 0 { // The first contributor has nothing to check.
		return setup, nil
	}
	showWhole := f.meter(checking)
	for _, step := range t.Steps {
		showStep := func(done float64) {
			bytes := float64(checked) + done*float64(step.pointBytes)
			showWhole(bytes / float64(total))
		}
		if err := f.replayStep(ctx, setup, step, showStep); err != nil {
			return nil, err
		}
		checked += step.pointBytes
	}
	return setup, nil
}

// newSetup compiles a transcript's circuits, and returns their setup before any step.
func (f Folder) newSetup(t *Transcript) (*mpc.Setup, error) {
	t.compiled = nil
	on, err := backend.Choose(f.Kernel)
	if err != nil {
		return nil, err
	}
	var systems []constraint.ConstraintSystem
	for _, named := range t.Circuits {
		compiled, err := f.compileNamed(named)
		if err != nil {
			return nil, err
		}
		t.compiled = append(t.compiled, compiled)
		systems = append(systems, compiled.System())
	}
	return mpc.New(systems, on), nil
}

// replayStep reads a step's file again, and has the setup accept its points.
func (f Folder) replayStep(ctx context.Context, setup *mpc.Setup, step Step, meter mpc.Meter) error {
	again, err := f.readFile(step.File, func(points io.Reader) error {
		switch {
		case step.Kind == KindContribution:
			return setup.AcceptContribution(ctx, points, step.pointBytes, meter)
		case step.Kind == KindBeacon && step.Phase == 1:
			return setup.AcceptPhase1(ctx, []byte(step.Beacon), points, step.pointBytes, meter)
		case step.pointBytes > 0:
			return jsonfile.Malformed("it has %d bytes too many", step.pointBytes)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if again.digest != step.Digest {
		return jsonfile.Malformed("%s changed while it was being checked", step.File)
	}
	return nil
}
