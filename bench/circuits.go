package bench

import (
	"fmt"

	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/aggregator/lift"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// countConstraints returns a circuit's constraints by section. The first call for a circuit
// compiles it, and adds it to the report.
func (r *runner) countConstraints(c keys.Circuit) (Circuit, error) {
	for _, counted := range r.circuits {
		if counted.Name == c.Name {
			return counted, nil
		}
	}
	r.announce("Counting the constraints of %s", c.Name)
	counted, err := countByRole(c)
	if err != nil {
		return Circuit{}, fmt.Errorf("compile %s: %w", c.Name, err)
	}
	r.circuits = append(r.circuits, counted)
	return counted, nil
}

func countByRole(c keys.Circuit) (Circuit, error) {
	switch c.Role {
	case keys.RoleLeaf:
		return countLeaf(c)
	case keys.RoleFold:
		class, _ := aggregator.FoldClass(c.Name)
		return countSections(c, class.CircuitInSections, class.Slots())
	case keys.RoleLift:
		return countSections(c, lift.CircuitInSections, noSlots)
	case keys.RoleJoin:
		return countSections(c, fold.JoinCircuitInSections, fold.JoinSlots)
	}
	return Circuit{}, fmt.Errorf("the sections of a %s are not known", c.Role)
}

// A leafWithSections is a game's circuit that keeps the sections which its own Define drops.
type leafWithSections struct {
	Leaf     *game.Circuit
	sections []game.Section `gnark:"-"`
}

func (c *leafWithSections) Define(api frontend.API) error {
	to, sections, err := c.Leaf.Transition(api)
	if err != nil {
		return err
	}
	c.sections = sections
	api.AssertIsEqual(to, c.Leaf.To)
	return nil
}

func countLeaf(c keys.Circuit) (Circuit, error) {
	leaf := &leafWithSections{Leaf: c.New().(*game.Circuit)}
	compiled, err := snark.Compile(c.Curve, leaf)
	if err != nil {
		return Circuit{}, err
	}
	return describeCircuit(c.Name, compiled, leaf.sections), nil
}

// noSlots is the slots of a circuit that verifies only one proof.
const noSlots = 0

// An inSections returns a circuit that calls end after each of its parts, with the constraints so far.
type inSections func(end func(name string, total int)) frontend.Circuit

func countSections(c keys.Circuit, newCircuit inSections, slots int) (Circuit, error) {
	var sections []game.Section
	totalBefore := 0
	endSection := func(name string, total int) {
		sections = append(sections, game.Section{Name: name, Constraints: total - totalBefore})
		totalBefore = total
	}
	compiled, err := snark.Compile(c.Curve, newCircuit(endSection))
	if err != nil {
		return Circuit{}, err
	}
	counted := describeCircuit(c.Name, compiled, sections)
	counted.Slots = slots
	return counted, nil
}

// describeCircuit adds a last section for any constraints that the others leave out. Those
// tie the circuit to its public inputs.
func describeCircuit(name string, compiled *snark.Circuit, sections []game.Section) Circuit {
	constraints := compiled.System().GetNbConstraints()
	rest := constraints
	for _, s := range sections {
		rest -= s.Constraints
	}
	if rest > 0 {
		sections = append(sections, game.Section{Name: "public inputs", Constraints: rest})
	}
	return Circuit{Name: name, Digest: compiled.Digest(), Constraints: constraints, Sections: sections}
}
