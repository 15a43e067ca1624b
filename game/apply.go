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
	return definitionOf(t.Before.game).Narrate(t.Event, t.Before.board, t.After.board)
}

// Apply judges the next action. If that is illegal, the error is a [*Rejection].
func (p *Position) Apply(a action.Signed) (*Transition, error) { return p.apply(a, nil) }

// Recall is a quicker [Position.Apply] for an action that this program has applied
// here before. It verifies no signature and no proof.
func (p *Position) Recall(a action.Signed) (*Transition, error) { return p.apply(a, skipCheck) }

// A postponer takes over the check of a signature or a proof, which is slow and does
// not bear on the next state. The action is legal only if every such check holds.
type postponer func(check func() bool)

// skipCheck is the postponer that never makes a check.
func skipCheck(func() bool) {}

// apply judges an action without its secret. If postpone is nil, it makes every check.
func (p *Position) apply(a action.Signed, postpone postponer) (*Transition, error) {
	w, err := p.witness(a)
	if err != nil {
		return nil, err
	}
	w.postpone = postpone
	bringsProof := p.kindOf(a.Action).Secret != rules.Public
	if p.game.HasSecrets() && !bringsProof {
		w.secret = new(secret)
	}
	t, err := p.judge(w)
	if err != nil {
		return nil, err
	}
	if !bringsProof {
		return t, nil
	}

	// Only the public rules have run, so the advice is incomplete. The proof covers the rest.
	t.Witness.Advice = nil
	if postpone != nil {
		postpone(func() bool { return p.checkProof(t) == nil })
		return t, nil
	}
	if err := p.checkProof(t); err != nil {
		return nil, err
	}
	return t, nil
}

// Force judges an action with its party's secret in place of a proof. Beside a
// rejection it returns what a prover would hold who ignored it, if the action can
// be put in numbers at all, so that tests can see the circuit refuse that too.
func (p *Position) Force(a action.Signed, party Party) (*Transition, error) {
	w, err := p.witnessWithSecret(a, party)
	if err != nil {
		return nil, err
	}
	return p.judge(w)
}

// witness returns what a prover knows of the next action, but for any secret.
func (p *Position) witness(a action.Signed) (witness, error) {
	body, err := encode(p.game, a)
	if err != nil {
		return witness{}, p.rejectUnencodable(err)
	}
	return witness{game: p.game, parties: p.parties, state: p.state, board: p.board, body: body, signed: a}, nil
}

// witnessWithSecret returns what party knows of its own next action.
func (p *Position) witnessWithSecret(a action.Signed, party Party) (witness, error) {
	w, err := p.witness(a)
	if err != nil {
		return witness{}, err
	}
	w.secret, err = p.secretFor(a.Action, party)
	return w, err
}

// judge runs the statement of step.go natively. If the witness breaks a rule there, it
// returns the transition beside the rejection.
func (p *Position) judge(w witness) (*Transition, error) {
	var r stepResult
	trace := arith.Run(func(s arith.Scope) { r = w.step(s) })

	a := w.signed
	kind := p.kindOf(a.Action)
	after := &Position{
		matchInfo: p.matchInfo,
		state:     r.state,
		digest:    r.to.Element(),
		board:     r.board,
		seedUses:  slices.Clone(p.seedUses),
	}
	t := &Transition{
		Before:  p,
		After:   after,
		Signed:  a,
		Event:   rules.Event{Action: a.Action, Reports: r.reports},
		Turn:    r.state.Turn.Nonce.Known(),
		Phase:   kind.Phase,
		Witness: Witness{From: r.from.Element(), To: r.to.Element(), Advice: trace.Advice},
	}
	if trace.Violation != nil {
		return t, p.rejectViolation(trace.Violation)
	}
	if err := p.checkUnusedFields(a, kind); err != nil {
		return nil, err
	}

	if kind.Secret == rules.Hides {
		after.seedUses[a.Seat].hiddenAt = a.Nonce
	}
	if kind.Rolls {
		after.seedUses[a.Seat].rolls++
		after.seedUses[p.Countersigner(a.Seat)].rolls++
		for _, die := range r.input.Dice {
			t.Event.Dice = append(t.Event.Dice, die.Known())
		}
	}
	return t, nil
}

// checkUnusedFields refuses an action that has fields for which its kind has no use. The
// statement cannot always do so: in a game without dice or secrets it never reads them.
func (p *Position) checkUnusedFields(a action.Signed, kind rules.Kind) error {
	hasRoll := a.Reveal != action.Reveal{} || a.Countersignature != action.Countersignature{}
	if hasRoll && !kind.Rolls {
		return p.reject(rules.BadAction, "the action rolls no dice")
	}
	if hasSecretFields(a) && kind.Secret == rules.Public {
		return p.rejectSecretFields()
	}
	return nil
}

func hasSecretFields(a action.Signed) bool { return a.Proof != nil || a.Commitment != Digest{} }

func (p *Position) rejectSecretFields() error {
	return p.reject(rules.BadAction, "the action uses no secret")
}

// reject returns the rejection of the next action.
func (p *Position) reject(code rules.Code, reason string) error {
	return &Rejection{Action: p.Actions() + 1, Code: code, Reason: reason}
}

func (p *Position) rejectViolation(v *arith.Violation) error { return p.reject(v.Code, v.Reason) }

// rejectUnencodable is for a next action that cannot be put in numbers. One that is
// malformed stays an error of that sort, and any other is a rejection.
func (p *Position) rejectUnencodable(err error) error {
	if errors.Is(err, jsonfile.ErrMalformed) {
		return fmt.Errorf("action %d: %w", p.Actions()+1, err)
	}
	return p.reject(rules.BadAction, err.Error())
}
