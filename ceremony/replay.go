package ceremony

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/ceremony/internal/mpc"
	"github.com/turnfold/turnfold/internal/backend"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// A Circuit is what a ceremony's first file says of one circuit.
type Circuit struct {
	Name   string      `json:"circuit"`
	Digest keys.Digest `json:"circuit_digest"`
	// Domain is how many powers of τ it needs. A reader only compares it.
	Domain int `json:"domain"`
}

// compile returns a circuit, and what a ceremony's first file says of it.
func compile(c keys.Circuit) (*snark.Circuit, Circuit, error) {
	compiled, err := snark.Compile(c.Curve, c.New())
	if err != nil {
		return nil, Circuit{}, fmt.Errorf("compile %s: %w", c.Name, err)
	}
	return compiled, Circuit{Name: c.Name, Digest: compiled.Digest(), Domain: mpc.Domain(compiled.System())}, nil
}

// compileNamed returns this program's circuit, if it is the one that a transcript names.
func (f Folder) compileNamed(named Circuit) (*snark.Circuit, error) {
	i := slices.IndexFunc(f.Known, func(c keys.Circuit) bool { return c.Name == named.Name })
	if i < 0 {
		return nil, fmt.Errorf("%w: this program has no %.128q", ErrCircuit, named.Name)
	}
	compiled, ours, err := compile(f.Known[i])
	switch {
	case err != nil:
		return nil, err
	case ours.Digest != named.Digest:
		const differs = "%w: this program's %s is %s, and the ceremony is for %s"
		return nil, fmt.Errorf(differs, ErrCircuit, ours.Name, ours.Digest.Short(), named.Digest.Short())
	case ours.Domain != named.Domain:
		const wrongSize = "%w: phase 1 is of the wrong size: %s takes %d, not %d"
		return nil, fmt.Errorf(wrongSize, ErrInvalid, ours.Name, ours.Domain, named.Domain)
	}
	return compiled, nil
}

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
