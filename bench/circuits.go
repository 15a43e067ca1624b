package bench

import (
	"fmt"
	"slices"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

func foldName(class fold.Class) string { return aggregator.FoldCircuit(class).Name }

// survey adds the named circuit to the report, with its constraints by section.
func (b *bench) survey(name string) error {
	if slices.ContainsFunc(b.circuits, func(c Circuit) bool { return c.Name == name }) {
		return nil
	}
	b.step("Counting the constraints of %s", name)
	circuit := Circuit{Name: name}
	var compiled *snark.Circuit
	var err error
	switch at := slices.IndexFunc(fold.Classes(), func(c fold.Class) bool { return foldName(c) == name }); {
	case at >= 0:
		circuit.Slots = fold.Classes()[at].Slots()
		compiled, circuit.Sections, err = surveyFold(fold.Classes()[at])
	case name == keys.ActionCircuit(b.Game).Name:
		compiled, circuit.Sections, err = surveyLeaf(game.NewCircuit(b.Game))
	default:
		compiled, circuit.Sections, err = surveyLeaf(game.NewPackCircuit(b.Game))
	}
	if err != nil {
		return fmt.Errorf("compile %s: %w", name, err)
	}
	circuit.Digest = compiled.Digest()
	circuit.Constraints = compiled.System().GetNbConstraints()
	rest := circuit.Constraints
	for _, s := range circuit.Sections {
		rest -= s.Constraints
	}
	if rest > 0 {
		circuit.Sections = append(circuit.Sections, game.Section{Name: "public inputs", Constraints: rest})
	}
	b.circuits = append(b.circuits, circuit)
	return nil
}

// A surveyedLeaf is a game's circuit that keeps the sections which Define drops.
type surveyedLeaf struct {
	Leaf     *game.Circuit
	sections []game.Section `gnark:"-"`
}

func (c *surveyedLeaf) Define(api frontend.API) error {
	to, sections, err := c.Leaf.Transition(api)
	c.sections = sections
	if err == nil {
		api.AssertIsEqual(to, c.Leaf.To)
	}
	return err
}

func surveyLeaf(leaf *game.Circuit) (*snark.Circuit, []game.Section, error) {
	c := &surveyedLeaf{Leaf: leaf}
	compiled, err := snark.Compile(ecc.BLS12_377, c)
	return compiled, c.sections, err
}

func surveyFold(class fold.Class) (_ *snark.Circuit, sections []game.Section, _ error) {
	counted := 0
	compiled, err := snark.Compile(ecc.BW6_761, class.CircuitInSections(func(name string, total int) {
		sections = append(sections, game.Section{Name: name, Constraints: total - counted})
		counted = total
	}))
	return compiled, sections, err
}
