package aggregator

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/game"
)

// PlanMerge verifies some proofs, and returns the plan that makes one Groth16 proof of them all. It needs no match
// file. Give the plan to [Pipeline.Prove].
//
// Proofs of one match, in any order, must follow on from one another, or it fails with [ErrLink]. If there are several
// matches then each must come to a whole game, and they are taken as by [Tournament]. Proofs that cannot go together
// give a [*Conflict], which has their indexes.
func (v Verifier) PlanMerge(proofs ...*Proof) (*Plan, error) {
	if len(proofs) == 0 {
		return nil, fmt.Errorf("%w: there are no proofs", ErrSelection)
	}
	groups := groupsToLink(proofs)
	plans := make([]*Plan, len(groups))
	for i, group := range groups {
		p, err := v.linkGroup(proofs, group)
		if err != nil {
			return nil, err
		}
		if len(groups) > 1 && !p.Claim.Fills(LevelTournament) {
			match := p.onlyMatch()
			err := fmt.Errorf("%w: beside other matches, %.12s must be whole, but it has only actions %d to %d",
				ErrLink, match.Match, match.FirstAction, match.lastAction())
			return nil, &Conflict{First: group[0], Second: group[len(group)-1], Err: err}
		}
		plans[i] = &Plan{Level: p.Claim.Level(), Claim: p.Claim, carried: []*Proof{p}, isMerge: true}
	}
	if len(plans) == 1 {
		return plans[0], nil
	}

	plan, err := Tournament(plans)
	if conflict, isConflict := errors.AsType[*Conflict](err); isConflict {
		return nil, &Conflict{First: groups[conflict.First][0], Second: groups[conflict.Second][0], Err: conflict.Err}
	}
	if err != nil {
		return nil, err
	}
	plan.isMerge = true
	return plan, nil
}

// groupsToLink returns the indexes of the proofs that are parts of one match, for each match. A game or a tournament
// is in a group by itself, unless parts of that game are given too. It goes by claims that are not yet checked.
func groupsToLink(proofs []*Proof) [][]int {
	hasParts := map[game.Digest]bool{}
	for _, p := range proofs {
		if len(p.Claim.Matches) == 1 && !p.Claim.Fills(game.LevelGame) {
			hasParts[p.onlyMatch().Match] = true
		}
	}
	var groups [][]int
	groupOfMatch := map[game.Digest]int{}
	for i, p := range proofs {
		if len(p.Claim.Matches) != 1 || !hasParts[p.onlyMatch().Match] {
			groups = append(groups, []int{i})
			continue
		}
		group, isKnown := groupOfMatch[p.onlyMatch().Match]
		if !isKnown {
			group = len(groups)
			groupOfMatch[p.onlyMatch().Match] = group
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], i)
	}
	return groups
}

// linkGroup returns one verified proof for a group.
func (v Verifier) linkGroup(proofs []*Proof, group []int) (*Proof, error) {
	var members []*Proof
	for _, i := range group {
		members = append(members, proofs[i])
	}
	p := members[0]
	if len(members) > 1 {
		linked, err := v.link(members)
		if errors.Is(err, ErrLink) {
			return nil, firstBreak(proofs, group, err)
		}
		if err != nil {
			return nil, err
		}
		p = linked
	}
	return p, v.verifyAnyLevel(p)
}

// firstBreak adds to the error of a group that does not link the first two neighbours that are to blame.
func firstBreak(proofs []*Proof, group []int, err error) error {
	group = slices.SortedStableFunc(slices.Values(group), func(i, j int) int {
		return cmp.Compare(proofs[i].onlyMatch().FirstAction, proofs[j].onlyMatch().FirstAction)
	})
	for i, next := range group[1:] {
		if reason := proofs[group[i]].onlyMatch().leadsTo(proofs[next].onlyMatch()); reason != nil {
			return &Conflict{First: group[i], Second: next, Err: fmt.Errorf("%w: %w", ErrLink, reason)}
		}
	}
	return err
}
