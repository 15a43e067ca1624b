package aggregator

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// ErrLink reports proofs that do not make up one phase, turn or game.
var ErrLink = errors.New("the proofs do not link")

// Link joins consecutive proofs of one match, in any order, without proving
// anything again: phases into a turn, or turns into a game. An action that is in
// no phase or turn, such as a pass, joins by its action proof.
//
// It verifies the result, and so each of the proofs.
func (v Verifier) Link(proofs ...*Proof) (*Proof, error) {
	if len(proofs) == 0 || slices.ContainsFunc(proofs, func(p *Proof) bool { return len(p.Claim.Matches) != 1 }) {
		return nil, fmt.Errorf("%w: each must be of one match", ErrLink)
	}
	proofs = slices.SortedFunc(slices.Values(proofs), func(a, b *Proof) int {
		return cmp.Compare(a.Claim.Matches[0].FirstAction, b.Claim.Matches[0].FirstAction)
	})
	linked := new(Proof)
	first := proofs[0].Claim.Matches[0]
	last := proofs[0].Claim.Matches[0]
	for i, p := range proofs {
		if err := v.checkClaim(p); err != nil {
			return nil, err
		}
		if i > 0 {
			if err := last.leadsTo(p.Claim.Matches[0]); err != nil {
				return nil, fmt.Errorf("%w: %w", ErrLink, err)
			}
		}
		last = p.Claim.Matches[0]
		linked.appendEvidence(p)
	}
	start, err := first.Begin(v.Games, v.Keys)
	if err != nil {
		return nil, err
	}
	claim, span, err := claimOf(first.Agreement, start, first.From, last.To)
	if err != nil {
		return nil, err
	}
	if len(span.Levels) == 0 {
		return nil, fmt.Errorf("%w: actions %d to %d are not a whole phase, turn or game", ErrLink, first.FirstAction, last.lastAction())
	}
	linked.Claim = Claim{span.Levels, []MatchClaim{claim}}
	if err := v.VerifyLevel(linked, linked.Claim.Level()); err != nil {
		return nil, err
	}
	return linked, nil
}

func (c MatchClaim) leadsTo(next MatchClaim) error {
	switch expected := c.lastAction() + 1; {
	case next.Match != c.Match:
		return errors.New("they are of different matches")
	case next.FirstAction < expected:
		return fmt.Errorf("two of them have action %d", next.FirstAction)
	case next.FirstAction > expected:
		return fmt.Errorf("none of them has action %d", expected)
	case next.From.History != c.To.History:
		return fmt.Errorf("they disagree on what came before action %d", expected)
	}
	return nil
}

func (s Summary) lastAction() int { return s.FirstAction + s.Actions - 1 }

// add appends the evidence of another proof.
func (p *Proof) appendEvidence(other *Proof) {
	p.Statements = append(p.Statements, other.Statements...)
	p.Proofs = append(p.Proofs, other.Proofs...)
}
