package ceremony

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/consensys/gnark/constraint"

	"github.com/turnfold/turnfold/ceremony/mpc"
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

func compile(c keys.Circuit) (*snark.Circuit, Circuit, error) {
	compiled, err := snark.Compile(c.Curve, c.New())
	if err != nil {
		return nil, Circuit{}, fmt.Errorf("compile %s: %w", c.Name, err)
	}
	return compiled, Circuit{c.Name, compiled.Digest(), mpc.Domain(compiled.System())}, nil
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
		return nil, fmt.Errorf("%w: this program's %s is %s, and the ceremony is for %s", ErrCircuit, ours.Name, ours.Digest.Short(), named.Digest.Short())
	case ours.Domain != named.Domain:
		return nil, fmt.Errorf("%w: phase 1 is of the wrong size: %s takes %d, not %d", ErrInvalid, ours.Name, ours.Domain, named.Domain)
	}
	return compiled, nil
}

// replay checks the points of every step, and returns where they lead.
func (f Folder) replay(ctx context.Context, t *Transcript) (*mpc.Setup, error) {
	t.compiled = nil
	t.pairs = nil // Keys from an earlier check must not outlive one that fails.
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
	setup := mpc.New(systems, on)

	var checked, total int64
	for _, step := range t.Steps {
		total += step.points
	}
	if len(t.Steps) == 1 && total == 0 { // The first contributor has nothing to check.
		return setup, nil
	}
	whole := f.meter(Checking)
	for _, step := range t.Steps {
		meter := func(done float64) { whole((float64(checked) + done*float64(step.points)) / float64(total)) }
		again, err := readFile(f.Dir, step.File, func(points io.Reader) error {
			switch {
			case step.Kind == KindContribution:
				return setup.AcceptContribution(ctx, points, step.points, meter)
			case step.Kind == KindBeacon && step.Phase == 1:
				return setup.AcceptPhase1(ctx, []byte(step.Beacon), points, step.points, meter)
			case step.points > 0:
				return jsonfile.Malformed("it has %d bytes too many", step.points)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if again.digest != step.Digest {
			return nil, jsonfile.Malformed("%s changed while it was being checked", step.File)
		}
		checked += step.points
	}
	return setup, nil
}
