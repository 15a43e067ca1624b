package aggregator

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// ErrLink reports proofs that do not make up one phase, turn or game.
var ErrLink = errors.New("the proofs do not link")

// Link puts consecutive proofs of one match end to end, in any order, without proving
// anything again: phases into a turn, or turns into a game. An action that is in
// no phase or turn, such as a pass, is given by its action proof.
//
// It verifies the result, and so each of the proofs.
func (v Verifier) Link(proofs ...*Proof) (*Proof, error) {
	isNotOfOneMatch := func(p *Proof) bool { return len(p.Claim.Matches) != 1 }
	if len(proofs) == 0 || slices.ContainsFunc(proofs, isNotOfOneMatch) {
		return nil, fmt.Errorf("%w: each must be of one match", ErrLink)
	}
	linked, err := v.link(proofs)
	if err != nil {
		return nil, err
	}
	if err := linked.requireWholeLevel(); err != nil {
		return nil, err
	}
	if err := v.VerifyLevel(linked, linked.Claim.Level()); err != nil {
		return nil, err
	}
	return linked, nil
}

func (p *Proof) requireWholeLevel() error {
	if p.Claim.Level() != LevelSpan {
		return nil
	}
	match := p.onlyMatch()
	return fmt.Errorf("%w: actions %d to %d are not a whole phase, turn or game",
		ErrLink, match.FirstAction, match.lastAction())
}

// link puts proofs of one match each in order, end to end. It checks their claims, but no Groth16 proof.
func (v Verifier) link(proofs []*Proof) (*Proof, error) {
	proofs = slices.SortedFunc(slices.Values(proofs), func(a, b *Proof) int {
		return cmp.Compare(a.onlyMatch().FirstAction, b.onlyMatch().FirstAction)
	})
	if err := v.checkConsecutive(proofs); err != nil {
		return nil, err
	}
	claim, err := v.linkedClaim(proofs[0].onlyMatch(), proofs[len(proofs)-1].onlyMatch())
	if err != nil {
		return nil, err
	}
	linked := &Proof{Claim: claim}
	for _, p := range proofs {
		linked.appendEvidence(p)
	}
	return linked, nil
}

func (p *Proof) onlyMatch() MatchClaim { return p.Claim.Matches[0] }

// checkConsecutive checks the claim of each proof, and that it starts where the one before ends.
func (v Verifier) checkConsecutive(proofs []*Proof) error {
	for i, p := range proofs {
		if err := v.checkClaim(p); err != nil {
			return err
		}
		if i == 0 {
			continue
		}
		if err := proofs[i-1].onlyMatch().leadsTo(p.onlyMatch()); err != nil {
			return fmt.Errorf("%w: %w", ErrLink, err)
		}
	}
	return nil
}

// linkedClaim returns the claim that runs from the start of first to the end of last.
func (v Verifier) linkedClaim(first, last MatchClaim) (Claim, error) {
	start, err := first.Begin(v.Games, v.Keys)
	if err != nil {
		return Claim{}, err
	}
	match, summary, err := claimOf(first.Agreement, start, first.From, last.To)
	if err != nil {
		return Claim{}, err
	}
	return Claim{Levels: levelsOf(summary), Matches: []MatchClaim{match}}, nil
}

// leadsTo says why next does not start where c ends, or returns nil if it does.
func (c MatchClaim) leadsTo(next MatchClaim) error {
	expected := c.lastAction() + 1
	switch {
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
