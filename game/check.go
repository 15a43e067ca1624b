package game

import (
	"maps"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// Check says whether party may make an action next, without signing it. If not, the error
// is a [*Rejection]. A simultaneous move can be checked before its seat is awaited.
func (p *Position) Check(a action.Action, party Party) error {
	run, err := p.dryRun(a, party)
	if err != nil {
		return err
	}
	return p.verdict(a, run)
}

// Preview is like [Position.Check], and also returns what the action would lead to if every
// die showed 1. That is for showing only: nothing signed there would be valid.
func (p *Position) Preview(a action.Action, party Party) (*Transition, error) {
	run, err := p.dryRun(a, party)
	if err != nil {
		return nil, err
	}
	if err := p.verdict(a, run); err != nil {
		return nil, err
	}
	arith.Run(func(s arith.Scope) { run.result.finish(s, p.game) })
	return p.transition(run.signed, run.result), nil
}

func (p *Position) verdict(a action.Action, run dryRun) error {
	if run.violation != nil {
		return p.rejectViolation(run.violation)
	}
	if a.Author != nil {
		return p.CheckAuthor(a)
	}
	return nil
}

// A dryRun is the rules' verdict on an action that nobody has signed.
type dryRun struct {
	// signed has all that follows from its party's secrets, and no signature.
	signed    action.Signed
	result    stepResult
	violation *arith.Violation
}

// dryRun runs the rules on an action. For a simultaneous move that its seat has yet to seal,
// the action that comes of it is the seal.
func (p *Position) dryRun(a action.Action, party Party) (dryRun, error) {
	if p.game.HasSealedMoves() && a.Kind == action.Seal {
		return dryRun{}, p.reject(rules.BadAction, "give the move itself, which is then sealed")
	}
	at, err := p.AfterSeals(a, party)
	if err != nil {
		return dryRun{}, err
	}
	run, err := at.runRules(at.unsigned(a, party), party)
	if err == nil && p.kindOf(a).Discloses != nil {
		// The public rules have seen zeros for what is disclosed, and can now have its values.
		run, err = at.runRules(run.signed, party)
	}
	if err == nil && p.wouldSeal(a) {
		seal := action.Action{Seat: a.Seat, Kind: action.Seal}
		run.signed = action.Signed{Nonce: p.Actions() + 1, Action: seal, Commitment: at.state.Seals[a.Seat].Element()}
	}
	return run, err
}

// runRules judges an action without its signatures, and fills in what follows from party's secret.
func (p *Position) runRules(next action.Signed, party Party) (dryRun, error) {
	run := dryRun{signed: next}
	w, err := p.witnessWithSecret(next, party)
	if err != nil {
		return run, err
	}
	kind := p.kindOf(next.Action)
	var secret secretResult
	trace := arith.Run(func(s arith.Scope) {
		run.result = p.runPublicRules(s, w)
		if kind.Secret != rules.Public {
			secret = w.secret.step(s, p.game, p.state, p.board, run.result)
		}
	})
	run.violation = trace.Violation

	if kind.Secret == rules.Hides {
		run.signed.Commitment = secret.commitment.Element()
	}
	if kind.ChangesSecret() {
		run.signed.Commitment = secret.nextCommitment.Element()
	}
	for i, param := range p.game.Params {
		if slices.Contains(kind.Discloses, param.Name) {
			run.signed.Params[param.Name] = secret.Disclosed[i].Known()
		}
	}
	return run, nil
}

// unsigned returns the next action with no secret, and zeros for what it discloses. A sealed
// move gets its salt, and an open action that has no author gets party as one.
func (p *Position) unsigned(a action.Action, party Party) action.Signed {
	kind := p.kindOf(a)
	next := action.Signed{Nonce: p.Actions() + 1, Action: a}
	next.Params = map[string]int{}
	maps.Copy(next.Params, a.Params)
	for _, name := range kind.Discloses {
		next.Params[name] = 0
	}
	next.Secret = nil
	next.By = ""
	if kind.Sealed {
		next.Salt = party.Seed.SealSalt(p.seedUseOf(a.Seat).sealedAt)
	}
	if kind.Open && a.Author == nil && party.Signer != nil {
		next.Author = &action.Author{Key: party.Public(), Serial: next.Nonce}
	}
	return next
}

// runPublicRules judges an action without its signatures, its secret or its roll, since
// whether an action is legal does not depend on its dice.
func (p *Position) runPublicRules(s arith.Scope, w witness) stepResult {
	m := w.openMove(s, p.state)
	p.parties.requireReferee(s.When(m.timesOut))
	return advance(s, p.game, p.state, p.state.Board, p.board, m, noRoll(p.game))
}
