package game

import (
	"maps"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// Check says whether party may make an action next, without signing it. If not,
// the error is a [*Rejection].
func (p *Position) Check(a action.Action, party Party) error {
	_, violation, err := p.rehearse(a, party)
	if err == nil && violation != nil {
		return p.reject(violation.Code, violation.Reason)
	}
	return err
}

// rehearse runs the rules on an action that nobody has signed. It returns the
// action with what follows from party's secret filled in.
func (p *Position) rehearse(a action.Action, party Party) (action.Signed, *arith.Violation, error) {
	signed := p.unsigned(a)
	w, err := p.witness(signed)
	if err == nil {
		w.secret, err = p.secretFor(a, party)
	}
	if err != nil {
		return signed, nil, err
	}
	kind, _ := p.game.Kind(a.Kind)
	violation := p.practise(w, func(s arith.Scope, r result) {
		if kind.Secret == rules.Public {
			return
		}
		commitment, disclosed := w.secret.confide(s, p.state, p.board, r)
		if kind.Secret == rules.Hides {
			signed.Commitment = commitment.Element()
		}
		for i, param := range r.move.Params {
			if slices.Contains(kind.Discloses, param.Name) {
				signed.Params[param.Name] = disclosed[i].Known()
			}
		}
	})
	return signed, violation, nil
}

// unsigned returns the next action with no secret, and zeros for what it discloses.
func (p *Position) unsigned(a action.Action) action.Signed {
	kind, _ := p.game.Kind(a.Kind)
	a.Params = maps.Collect(maps.All(a.Params))
	a.Secret = nil
	for _, name := range kind.Discloses {
		a.Params[name] = 0
	}
	return action.Signed{Nonce: p.Actions() + 1, Action: a}
}

// practise runs the public rules with no signatures and any dice, and then more.
func (p *Position) practise(w witness, more func(arith.Scope, result)) *arith.Violation {
	return arith.Run(func(s arith.Scope) {
		m := w.openMove(s, p.state.History)
		p.parties.requireReferee(s.When(m.timesOut))
		r := advance(s, p.game, p.state, p.state.Board, p.board, m, slices.Repeat([]rules.Int{rules.Const(1)}, p.game.Dice))
		if more != nil {
			more(s, r)
		}
	}).Violation
}
