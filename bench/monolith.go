package bench

import (
	"cmp"
	"fmt"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

// A monolith is the action circuit once for each action, with no recursion.
type monolith struct {
	From, To frontend.Variable `gnark:",public"`
	// Advice has the private inputs of each action.
	Advice [][]frontend.Variable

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

func newMonolith(g *rules.Game, actions int) *monolith {
	c := &monolith{step: game.NewCircuit(g)}
	for range actions {
		c.Advice = append(c.Advice, make([]frontend.Variable, len(c.step.Advice)))
	}
	return c
}

func assignMonolith(transitions []*game.Transition) *monolith {
	c := &monolith{From: transitions[0].Witness.Assignment().From}
	for _, t := range transitions {
		step := t.Witness.Assignment()
		c.To = step.To
		c.Advice = append(c.Advice, step.Advice)
	}
	return c
}

// prepareMonolith prepares gnark-monolith, on as many first actions as fill its domain.
func (r *runner) prepareMonolith(actions int) (baseline, error) {
	_, transitions, err := r.play(r.keys, actions)
	if err != nil {
		return baseline{}, err
	}
	actionCircuit, err := r.countConstraints(keys.ActionCircuit(r.Game))
	if err != nil {
		return baseline{}, err
	}
	domain := cmp.Or(r.BaselineDomain, defaultMonolithDomain)
	first := sampleToFill(transitions, domain, actionCircuit.Constraints)
	count := len(first.transitions)

	circuit := keys.Circuit{
		Name:  fmt.Sprintf("gnark-monolith/%s/%d/%d", r.Game.Name, r.Game.Version, count),
		Role:  keys.RoleLeaf,
		Curve: ecc.BLS12_377,
		New:   func() frontend.Circuit { return newMonolith(r.Game, count) },
	}
	assignment := assignMonolith(first.transitions)
	alreadyAssigned := func() (frontend.Circuit, error) { return assignment, nil }
	return first.baseline(r.gnarkSide(circuit, alreadyAssigned)), nil
}
