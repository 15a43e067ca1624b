// Package rulestest tests a game against its circuit.
//
// Most games need only [Check]. For particular positions, [New] gives a [Kit], whose
// methods play as the engine does and fail the test if the circuit ever disagrees
// with the native run. The kit solves constraints and makes no keys or proofs.
package rulestest

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/constraint"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/rules"
)

// A Kit tests one game, on behalf of one test.
type Kit struct {
	t    testing.TB
	game *rules.Game
}

// New returns a kit. Each game's circuits are compiled once in a process.
func New(t testing.TB, g *rules.Game) *Kit { return &Kit{t, g} }

// A Circuit is the action circuit or the pack circuit of a game.
type Circuit struct {
	t testing.TB
	*compiled
}

type compiled struct {
	once     sync.Once
	system   constraint.ConstraintSystem
	sections []game.Section
	err      error
}

type cacheKey struct {
	game *rules.Game
	pack bool
}

var cache sync.Map

// Action returns the game's action circuit.
func (k *Kit) Action() Circuit { return k.circuit(false, game.NewCircuit) }

// Pack returns the pack circuit of a game that has no secrets.
func (k *Kit) Pack() Circuit { return k.circuit(true, game.NewPackCircuit) }

func (k *Kit) circuit(pack bool, build func(*rules.Game) *game.Circuit) Circuit {
	k.t.Helper()
	entry, _ := cache.LoadOrStore(cacheKey{k.game, pack}, new(compiled))
	c := entry.(*compiled)
	c.once.Do(func() {
		var circuit *snark.Circuit
		circuit, c.err = snark.Compile(ecc.BLS12_377, &probe{Inner: *build(k.game), sections: &c.sections})
		if c.err == nil {
			c.system = circuit.System()
		}
	})
	if c.err != nil {
		k.t.Fatal(c.err)
	}
	return Circuit{k.t, c}
}

// A probe is a circuit whose check of the final state can be lifted. A cheat would
// claim whatever state their witness leads to, so a refusal must not rest on that.
type probe struct {
	Inner   game.Circuit
	CheckTo frontend.Variable

	sections *[]game.Section `gnark:"-"`
}

func (p *probe) Define(api frontend.API) error {
	to, sections, err := p.Inner.Transition(api)
	if err == nil {
		api.AssertIsEqual(api.Mul(p.CheckTo, api.Sub(to, p.Inner.To)), 0)
		*p.sections = sections
	}
	return err
}

// Sections returns the circuit's constraints by section, but for its very last.
func (c Circuit) Sections() []game.Section { return c.sections }

// Proves reports whether w satisfies the circuit.
func (c Circuit) Proves(w game.Witness) bool { return c.solves(w, 1) }

// Refuses reports whether w leads from its first state to no state at all.
func (c Circuit) Refuses(w game.Witness) bool { return !c.solves(w, 0) }

func (c Circuit) solves(w game.Witness, checkTo int) bool {
	c.t.Helper()
	if want := c.system.GetNbSecretVariables() - 1; len(w.Advice) != want {
		c.t.Fatalf("the native run took %d values as advice, and the circuit takes %d", len(w.Advice), want)
	}
	full, err := frontend.NewWitness(&probe{Inner: *w.Assignment(), CheckTo: checkTo}, c.system.Field())
	if err != nil {
		c.t.Fatal(err)
	}
	return c.system.IsSolved(full) == nil
}

// Judge returns the native run's verdict on a signed action, having checked that the
// circuit's is the same. Only an action that uses a secret needs its party.
func (k *Kit) Judge(p *game.Position, a action.Signed, party game.Party) error {
	k.t.Helper()
	t, verdict := p.Force(a, party)
	switch {
	case t == nil: // it has no witness
	case verdict == nil && !k.Action().Proves(t.Witness):
		k.t.Fatalf("action %d, %s %v, is legal, but the circuit refuses it", a.Nonce, a.Kind, a.Params)
	case verdict != nil && !k.Action().Refuses(t.Witness):
		k.t.Fatalf("the circuit accepts %s %v, though %v", a.Kind, a.Params, verdict)
	}
	return verdict
}

// Try signs an action and judges it, and leaves the match as it is.
func (k *Kit) Try(h *game.Hotseat, a rules.Action) error {
	k.t.Helper()
	signed, party, err := h.Sign(a)
	if err != nil {
		return err
	}
	return k.Judge(h.Position, signed, party)
}

// Play is like [Kit.Try], and adds a legal action to the match.
func (k *Kit) Play(h *game.Hotseat, a rules.Action) error {
	k.t.Helper()
	err := k.Try(h, a)
	if err == nil {
		_, err = h.Play(k.t.Context(), a)
	}
	return err
}

// Script plays a script, such as "turnfold play" takes, up to its first illegal
// action. It returns the match so far, which is nil if the setup is refused.
func (k *Kit) Script(text string) (*game.Hotseat, error) {
	k.t.Helper()
	script, err := game.ReadScript(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	h, err := script.Start(k.t.Context(), game.Games{k.game}, nil, func(name string) (action.Signer, error) {
		return action.GenerateKey(strings.NewReader(name + strings.Repeat(" ", 32)))
	})
	for i := 0; err == nil && i < len(script.Actions); i++ {
		var a rules.Action
		a, err = h.Position.Parse(script.Actions[i])
		if err == nil {
			err = k.Play(h, a)
		}
	}
	return h, err
}

// Code returns the code of a rejection, "ok" for no error, and otherwise the error.
func Code(err error) rules.Code {
	if rejection, ok := errors.AsType[*game.Rejection](err); ok {
		return rejection.Code
	} else if err != nil {
		return rules.Code(err.Error())
	}
	return "ok"
}
