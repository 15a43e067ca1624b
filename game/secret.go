package game

import (
	"context"
	"fmt"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/rules"
)

const secretTag arith.Tag = "secret"

// A secret is the acting seat's, with its salt. It is zeros for an action that
// neither hides nor reads one, which anybody can therefore prove.
type secret struct {
	hidden engine.Secret
	salt   Digest
}

// confide runs the game's secret part, and returns the commitment to the secret and
// the value that it gives each parameter. That part sees only what came before the
// action. If it saw what a disclosure leads to, a cheat could pick any value that
// leads back to itself.
func (x secret) confide(s arith.Scope, before State, board engine.Board, r result) (commitment arith.Value, disclosed []rules.Int) {
	s.Section("secret")
	s = s.When(r.move.hides.Or(r.move.reads))
	salt := s.AdviseIfEnabled("salt", x.salt.Value())
	words, disclosed := board.Confide(s, r.input, before.Scores, x.hidden)
	return secretTag.Hash(append([]arith.Value{r.state.Match, r.move.Seat.Value(), salt}, words...)...), disclosed
}

// bind requires that the secret is the one to which the seat is now committed,
// and that the action discloses just what follows from it.
func (x secret) bind(s arith.Scope, before State, board engine.Board, r result) {
	commitment, disclosed := x.confide(s, before, board, r)
	held := arith.Pick(r.state.Secrets, r.move.Seat).Get()
	s.When(r.move.hides.Or(r.move.reads)).RequireEqual(commitment, held, rules.WrongSecret, "the secret is not the one that the seat hid")
	for i, param := range r.move.Params {
		s.When(r.move.discloses(param.Name)).RequireEqual(param.Int.Value(), disclosed[i].Value(), rules.WrongSecret, "the "+param.Name+" does not follow from the secret")
	}
}

// secretFor returns what party holds for an action, or nil in a game with no secrets.
func (p *Position) secretFor(a action.Action, party Party) (*secret, error) {
	kind, _ := p.game.Kind(a.Kind)
	switch {
	case !p.game.HasSecrets():
		return nil, nil
	case kind.Secret == rules.Public || kind.Secret == rules.Reads && party.Secret == nil:
		return new(secret), nil
	}
	hidden, err := p.game.ParseSecret(party.Secret)
	if err != nil {
		return nil, p.refuse(err)
	}
	nonce := p.Actions() + 1
	if kind.Secret == rules.Reads {
		nonce = p.tally(a.Seat).hidAt
	}
	return &secret{hidden, party.Seed.Salt(nonce)}, nil
}

// Prove judges party's own action, and if it hides or reads a secret returns it
// with the proof that others need in place of that secret. The prover is of the
// game's action circuit, under the key that the setup names.
func (p *Position) Prove(ctx context.Context, a action.Signed, party Party, prover ActionProver) (*Transition, error) {
	t, err := p.Force(a, party)
	if err != nil {
		return nil, err
	}
	if kind, _ := p.game.Kind(a.Kind); kind.Secret == rules.Public {
		return t, nil
	}
	t.Signed.Proof, err = prover.ProveAction(ctx, *p.setup.ActionKey, t.Witness)
	if err != nil {
		return nil, err
	}
	t.Witness.Advice = nil
	return t, nil
}

// checkProof verifies the proof that stands in for a secret.
func (p *Position) checkProof(t *Transition) error {
	if p.verifier == nil {
		return fmt.Errorf("%w: checking a secret action needs the action key of %s", ErrMissingKeys, p.game.Name)
	}
	if p.verifier.VerifyAction(t.Witness.From, t.Witness.To, t.Signed.Proof) != nil {
		return p.reject(rules.BadProof, "it has no valid proof that it follows from the seat's secret")
	}
	return nil
}

// DescribeSecret shows a seat the secret that party holds for it, if any.
func (p *Position) DescribeSecret(seat int, party Party) (string, error) {
	if party.Secret == nil {
		return "", nil
	}
	hidden, err := p.game.ParseSecret(party.Secret)
	if err != nil {
		return "", err
	}
	return p.game.DescribeSecret(p.board, seat, hidden), nil
}
