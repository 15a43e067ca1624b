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
	_, violation, err := p.dryRun(a, party)
	if err != nil {
		return err
	}
	if violation != nil {
		return p.rejectViolation(violation)
	}
	return nil
}

// dryRun runs the rules on an action that nobody has signed. It returns the action
// with what follows from party's secret filled in, and any rule that it breaks.
func (p *Position) dryRun(a action.Action, party Party) (action.Signed, *arith.Violation, error) {
	next := p.unsigned(a)
	w, err := p.witnessWithSecret(next, party)
	if err != nil {
		return next, nil, err
	}
	kind := p.kindOf(a)
	var commitment arith.Value
	var disclosed []arith.Int
	trace := arith.Run(func(s arith.Scope) {
		r := p.runPublicRules(s, w)
		if kind.Secret != rules.Public {
			commitment, disclosed = w.secret.step(s, p.state, p.board, r)
		}
	})

	if kind.Secret == rules.Hides {
		next.Commitment = commitment.Element()
	}
	for i, param := range p.game.Params {
		if slices.Contains(kind.Discloses, param.Name) {
			next.Params[param.Name] = disclosed[i].Known()
		}
	}
	return next, trace.Violation, nil
}

// unsigned returns the next action with no secret, and zeros for what it discloses.
func (p *Position) unsigned(a action.Action) action.Signed {
	params := map[string]int{}
	maps.Copy(params, a.Params)
	for _, name := range p.kindOf(a).Discloses {
		params[name] = 0
	}
	a.Params = params
	a.Secret = nil
	return action.Signed{Nonce: p.Actions() + 1, Action: a}
}

// runPublicRules judges an action without its signatures or its secret. Every die
// shows 1, since whether an action is legal does not depend on its dice.
func (p *Position) runPublicRules(s arith.Scope, w witness) stepResult {
	m := w.openMove(s, p.state.History)
	p.parties.requireReferee(s.When(m.timesOut))
	dice := slices.Repeat([]arith.Int{arith.Const(1)}, p.game.Dice)
	return advance(s, p.game, p.state, p.state.Board, p.board, m, dice)
}
