package game

import (
	"errors"
	"fmt"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/rules"
)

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

	t := p.transition(w.signed, r)
	t.Witness = Witness{From: r.from.Element(), To: r.to.Element(), Advice: trace.Advice}
	if trace.Violation != nil {
		return t, p.rejectViolation(trace.Violation)
	}
	if err := p.checkUnusedFields(w.signed); err != nil {
		return nil, err
	}
	p.noteSeedUses(w.signed, t.After.seedUses)
	return t, nil
}

// noteSeedUses records which secrets and salts a legal action has used.
func (p *Position) noteSeedUses(a action.Signed, uses []seedUse) {
	kind := p.kindOf(a.Action)
	use := &uses[a.Seat]
	switch {
	case kind.Secret == rules.Hides:
		use.hiddenAt = a.Nonce
		use.lastChange = nil
	case kind.ChangesSecret():
		use.hiddenAt = a.Nonce
		use.lastChange = &secretChange{before: p, signed: a}
	case kind.Rolls:
		use.rolls++
		uses[p.Countersigner(a.Seat)].rolls++
	case isSeal(p.game, kind):
		use.sealedAt = a.Nonce
	}
}

// checkUnusedFields refuses an action that has fields for which its kind has no use. The
// statement cannot always do so: in a game without dice, secrets or seals it never reads them.
func (p *Position) checkUnusedFields(a action.Signed) error {
	kind := p.kindOf(a.Action)
	hasRoll := a.Reveal != action.Reveal{} || a.Countersignature != action.Countersignature{}
	hasSecret := a.Proof != nil || (a.Commitment != Digest{} && !isSeal(p.game, kind))
	switch {
	case hasRoll && !kind.Rolls:
		return p.reject(rules.BadAction, "the action rolls no dice")
	case hasSecret && kind.Secret == rules.Public:
		return p.reject(rules.BadAction, "the action uses no secret")
	case a.Salt != Digest{} && !kind.Sealed:
		return p.reject(rules.BadAction, "the action is not sealed")
	}
	return nil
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
