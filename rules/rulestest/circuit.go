package rulestest

import (
	"sync"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/constraint/solver"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/rules"
)

// A Circuit is the action circuit or the pack circuit of a game.
type Circuit struct {
	t testing.TB
	*compiled
}

// Action returns the game's action circuit.
func (k *Kit) Action() Circuit { return k.circuit("action", game.NewCircuit) }

// Pack returns the pack circuit of a game that has no secrets.
func (k *Kit) Pack() Circuit { return k.circuit("pack", game.NewPackCircuit) }

// Sections returns the circuit's constraints by section, but for its very last.
func (c Circuit) Sections() []game.Section { return c.sections }

// Proves reports whether w satisfies the circuit.
func (c Circuit) Proves(w game.Witness) bool { return c.solves(w, checkTo) }

// Refuses reports whether w leads from its first state to no state at all.
func (c Circuit) Refuses(w game.Witness) bool { return !c.solves(w, ignoreTo) }

func (c Circuit) solves(w game.Witness, checksTo int, options ...solver.Option) bool {
	c.t.Helper()
	want := c.system.GetNbSecretVariables() - 1 // all but ChecksTo
	if len(w.Advice) != want {
		c.t.Fatalf("the native run took %d values as advice, and the circuit takes %d", len(w.Advice), want)
	}
	full, err := frontend.NewWitness(&probe{Leaf: *w.Assignment(), ChecksTo: checksTo}, c.system.Field())
	if err != nil {
		c.t.Fatal(err)
	}
	return c.system.IsSolved(full, options...) == nil
}

// A probe is a circuit whose check of the final state can be lifted. A cheat would
// claim whatever state their witness leads to, so a refusal must not rest on that.
type probe struct {
	Leaf     game.Circuit
	ChecksTo frontend.Variable

	sections *[]game.Section `gnark:"-"`
}

// The values of a probe's ChecksTo.
const (
	ignoreTo = 0
	checkTo  = 1
)

func (p *probe) Define(api frontend.API) error {
	to, sections, err := p.Leaf.Transition(api)
	if err != nil {
		return err
	}
	api.AssertIsEqual(api.Mul(p.ChecksTo, api.Sub(to, p.Leaf.To)), 0)
	*p.sections = sections
	return nil
}

// cache maps a cacheKey to its *compiled.
var cache sync.Map

type cacheKey struct {
	game    *rules.Game
	circuit string
}

type compiled struct {
	once     sync.Once
	system   constraint.ConstraintSystem
	sections []game.Section
	err      error
}

func (k *Kit) circuit(name string, build func(*rules.Game) *game.Circuit) Circuit {
	k.t.Helper()
	entry, _ := cache.LoadOrStore(cacheKey{game: k.game, circuit: name}, new(compiled))
	c := entry.(*compiled)
	c.once.Do(func() { c.err = c.compile(build(k.game)) })
	if c.err != nil {
		k.t.Fatal(c.err)
	}
	return Circuit{t: k.t, compiled: c}
}

func (c *compiled) compile(leaf *game.Circuit) error {
	circuit, err := snark.Compile(ecc.BLS12_377, &probe{Leaf: *leaf, sections: &c.sections})
	if err != nil {
		return err
	}
	c.system = circuit.System()
	return nil
}
