package bench

import (
	"cmp"
	"fmt"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// A monolith is the action circuit once for each action, with no recursion.
type monolith struct {
	From, To frontend.Variable `gnark:",public"`
	Advice   [][]frontend.Variable

	step *game.Circuit `gnark:"-"`
}

func (c *monolith) Define(api frontend.API) (err error) {
	state := c.From
	for _, advice := range c.Advice {
		step := *c.step
		step.From = state
		step.Advice = advice
		state, _, err = step.Transition(api)
		if err != nil {
			return err
		}
	}
	api.AssertIsEqual(state, c.To)
	return nil
}

// monolith prepares gnark-monolith, on as many first actions as fill its domain.
func (b *bench) monolith(actions int) (baseline, error) {
	_, all, err := b.play(actions)
	if err != nil {
		return baseline{}, err
	}
	perAction := b.circuits[0].Constraints
	sample, scaled := firstThatFit(all, 1<<cmp.Or(b.BaselineDomain, 19)/perAction)
	assignment := &monolith{From: sample[0].Witness.Assignment().From}
	for _, t := range sample {
		step := t.Witness.Assignment()
		assignment.To = step.To
		assignment.Advice = append(assignment.Advice, step.Advice)
	}
	circuit := keys.Circuit{
		Name: fmt.Sprintf("gnark-monolith/%s/%d/%d", b.Game.Name, b.Game.Version, len(sample)), Curve: ecc.BLS12_377,
		New: func() frontend.Circuit {
			c := &monolith{step: game.NewCircuit(b.Game)}
			for range sample {
				c.Advice = append(c.Advice, make([]frontend.Variable, len(c.step.Advice)))
			}
			return c
		},
	}
	return baseline{b.withGnark(circuit, func() (frontend.Circuit, error) { return assignment, nil }), scaled}, nil
}
