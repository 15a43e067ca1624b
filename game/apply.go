package game

import (
	"errors"
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/rules"
)

// A Transition is one action, with all that follows from it.
type Transition struct {
	Before, After *Position
	Signed        action.Signed
	Event         rules.Event
	// Turn is the number of the action's turn, or 0 before the first. Phase is its
	// phase, or "".
	Turn  int
	Phase string
	// Witness has no advice if the action brings its own proof.
	Witness Witness
}

// Narrate says what the action did, in words that follow its player's name.
func (t *Transition) Narrate() string {
	switch t.Event.Kind {
	case action.Resign:
		return "resigns"
	case action.Timeout:
		return "is timed out by the referee"
	}
	return t.Before.game.Narrate(t.Event, t.Before.board, t.After.board)
}

// Apply judges the next action. If that is illegal, the error is a [*Rejection].
func (p *Position) Apply(a action.Signed) (*Transition, error) { return p.apply(a, nil) }

// Recall is a quicker [Position.Apply] for an action that this program has applied
// here before. It verifies no signature and no proof.
func (p *Position) Recall(a action.Signed) (*Transition, error) {
	return p.apply(a, func(func() bool) {})
}

// apply judges an action. It hands the checks of its signatures and its proof to
// postpone, if that is not nil, and does not make them.
func (p *Position) apply(a action.Signed, postpone func(check func() bool)) (*Transition, error) {
	w, err := p.witness(a)
	if err != nil {
		return nil, err
	}
	kind, _ := p.game.Kind(a.Kind)
	w.postpone = postpone
	if p.game.HasSecrets() && kind.Secret == rules.Public {
		w.secret = new(secret)
	}
	t, err := p.run(w)
	if err == nil && kind.Secret != rules.Public {
		t.Witness.Advice = nil
		if postpone != nil {
			postpone(func() bool { return p.checkProof(t) == nil })
		} else {
			err = p.checkProof(t)
		}
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Force judges an action with its party's secret in place of a proof. Beside a
// rejection it returns what a prover would hold who ignored it, if the action can
// be put in numbers at all, so that tests can see the circuit refuse that too.
func (p *Position) Force(a action.Signed, party Party) (*Transition, error) {
	w, err := p.witness(a)
	if err == nil {
		w.secret, err = p.secretFor(a.Action, party)
	}
	if err != nil {
		return nil, err
	}
	return p.run(w)
}

func (p *Position) witness(a action.Signed) (witness, error) {
	body, err := encode(p.game, a)
	if err != nil {
		return witness{}, p.refuse(err)
	}
	return witness{game: p.game, parties: p.parties, state: p.state, board: p.board, body: body, signed: a}, nil
}

// refuse keeps a next action that cannot be read apart from one that breaks a rule.
func (p *Position) refuse(err error) error {
	if errors.Is(err, jsonfile.ErrMalformed) {
		return fmt.Errorf("action %d: %w", p.Actions()+1, err)
	}
	return p.reject(rules.BadAction, err.Error())
}

func (p *Position) reject(code rules.Code, reason string) error {
	return &Rejection{p.Actions() + 1, code, reason}
}

func (p *Position) run(w witness) (*Transition, error) {
	var r result
	trace := arith.Run(func(s arith.Scope) { r = w.step(s) })

	a := w.signed
	kind, _ := p.game.Kind(a.Kind)
	t := &Transition{
		Before: p, After: &Position{p.terms, r.state, r.to.Element(), r.board, slices.Clone(p.tallies)},
		Signed: a, Event: rules.Event{Action: a.Action, Reports: r.reports},
		Turn: r.state.Turn.Nonce.Known(), Phase: kind.Phase,
		Witness: Witness{r.from.Element(), r.to.Element(), trace.Advice},
	}
	// A game's circuit has no wires for what none of its actions has.
	switch v := trace.Violation; {
	case v != nil:
		return t, p.reject(v.Code, v.Reason)
	case !kind.Rolls && (a.Reveal != action.Reveal{} || a.Countersignature != action.Countersignature{}):
		return nil, p.reject(rules.BadAction, "the action rolls no dice")
	case kind.Secret == rules.Public && (a.Proof != nil || a.Commitment != Digest{}):
		return nil, p.reject(rules.BadAction, "the action uses no secret")
	case kind.Secret == rules.Hides:
		t.After.tallies[a.Seat].hidAt = a.Nonce
	case kind.Rolls:
		for _, die := range r.input.Dice {
			t.Event.Dice = append(t.Event.Dice, die.Known())
		}
		t.After.tallies[a.Seat].rolls++
		t.After.tallies[p.Countersigner(a.Seat)].rolls++
	}
	return t, nil
}
