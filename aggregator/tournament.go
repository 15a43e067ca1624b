package aggregator

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

var (
	// ErrDispute reports two valid endings of one match, with different results.
	// A player can sign a second action at an earlier position, and a referee a timeout.
	ErrDispute = errors.New("disputed match")
	// ErrOverlap reports proofs of several matches that share some and not others.
	ErrOverlap = errors.New("overlapping proofs")
)

// Admit reads and checks one entry for a [Tournament]: the file of a finished match,
// or of a proof to carry.
func (v Verifier) Admit(r io.Reader) (*Plan, error) {
	text, err := jsonfile.Text(r, game.MaxMatchBytes)
	if err != nil {
		return nil, err
	}
	if jsonfile.FormatOf(text) == proofFormat.Name {
		p, err := ReadProof(bytes.NewReader(text))
		if err != nil {
			return nil, err
		}
		return v.Carry(p)
	}
	m, err := game.ReadMatch(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	return NewPlan(v.Games, v.Keys, m, Selection{})
}

// Carry verifies a proof of finished games, and returns the plan that passes it on
// unchanged, for [Tournament].
func (v Verifier) Carry(p *Proof) (*Plan, error) {
	if err := v.Verify(p); err != nil {
		return nil, err
	}
	return &Plan{Level: p.Claim.Level(), Claim: p.Claim, carried: []*Proof{p}}, nil
}

// Results holds the result of each of some finished matches, once.
type Results map[game.Digest]Summary

// Add reports whether a match is new. It fails with [ErrDispute], and keeps the first result, if the match is known
// with another. In an unranked game an ending with higher scores takes the place of one with lower, and is no dispute.
func (r Results) Add(s Summary) (isNew bool, err error) {
	known, isKnown := r[s.Match]
	if !isKnown {
		r[s.Match] = s
		return true, nil
	}
	if s.Outranks(known) {
		r[s.Match] = s
		return false, nil
	}
	if !known.SameResult(s) && !known.Outranks(s) {
		return false, fmt.Errorf("%w: %s has two different results", ErrDispute, s.Match)
	}
	return false, nil
}

// A Conflict says which of the inputs of [Tournament] or [Verifier.PlanMerge] cannot go together.
type Conflict struct {
	First, Second int   // their indexes, which are the same if one alone is to blame
	Err           error // matches [ErrDispute], [ErrOverlap] or [ErrLink]
}

func (c *Conflict) Error() string { return c.Err.Error() }
func (c *Conflict) Unwrap() error { return c.Err }

// Tournament joins plans of whole games into one, in which each match counts once.
// A match that is there in full is proved from its actions, even if a proof of it
// is there too. It fails with a [*Conflict] if the plans disagree.
func Tournament(plans []*Plan) (*Plan, error) {
	if len(plans) == 0 {
		return nil, fmt.Errorf("%w: there are no matches", ErrSelection)
	}
	for _, plan := range plans {
		if !plan.Claim.Fills(LevelTournament) {
			return nil, fmt.Errorf("%w: a tournament is made of whole games", ErrSelection)
		}
	}
	joined := &Plan{isTournament: true}
	taken := takenMatches{results: Results{}, planOf: map[game.Digest]int{}}
	standing := standingEndings(plans)
	for _, i := range tournamentOrder(plans) {
		plan := plans[i]
		givesWay, err := standing.displace(i, plan.Claim.Matches)
		if err != nil {
			return nil, err
		}
		if givesWay {
			continue
		}
		isNew, err := taken.add(i, plan.Claim.Matches)
		if err != nil {
			return nil, err
		}
		if !isNew {
			continue
		}
		joined.Claim.Levels = plan.Claim.Levels
		joined.Claim.Matches = append(joined.Claim.Matches, plan.Claim.Matches...)
		joined.Parts = append(joined.Parts, plan.Parts...)
		joined.carried = append(joined.carried, plan.carried...)
	}
	// A tournament of one match keeps the levels of that match.
	if len(joined.Claim.Matches) > 1 {
		joined.Claim.Levels = []game.Level{LevelTournament}
	}
	joined.Level = joined.Claim.Level()
	return joined, nil
}

// tournamentOrder returns the indexes of plans in the order that a tournament takes them.
func tournamentOrder(plans []*Plan) []int {
	order := make([]int, len(plans))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a := plans[i]
		b := plans[j]
		return cmp.Or(
			// Matches that are there in full come before carried proofs.
			cmp.Compare(len(a.carried), len(b.carried)),
			// A proof cannot be split, so those with the most matches come first.
			cmp.Compare(len(b.Claim.Matches), len(a.Claim.Matches)),
			// Matches of one game come together, so that they can share folds.
			cmp.Compare(a.Claim.Matches[0].Game, b.Claim.Matches[0].Game),
		)
	})
	return order
}

// takenMatches are those that a tournament has so far.
type takenMatches struct {
	results Results
	// planOf has the index of the plan that each came from.
	planOf map[game.Digest]int
}

// add takes the matches of one plan, and reports whether they are new. It fails with a
// [*Conflict] if only some are, or if one is known with another result.
func (t takenMatches) add(plan int, matches []MatchClaim) (areNew bool, err error) {
	newMatches := 0
	earlierPlan := 0
	for _, match := range matches {
		isNew, err := t.results.Add(match.Summary)
		if isNew {
			t.planOf[match.Match] = plan
			newMatches++
			continue
		}
		earlierPlan = t.planOf[match.Match]
		if err != nil {
			return false, &Conflict{First: earlierPlan, Second: plan, Err: err}
		}
	}
	if newMatches > 0 && newMatches < len(matches) {
		overlap := fmt.Errorf("%w: a proof cannot be split, so give all of its matches or none", ErrOverlap)
		return false, &Conflict{First: earlierPlan, Second: plan, Err: overlap}
	}
	return newMatches > 0, nil
}

// bestEndings has the ending that stands of each match of an unranked game.
type bestEndings map[game.Digest]plannedEnding

// A plannedEnding is one ending of a match, and the index of the plan that has it.
type plannedEnding struct {
	Summary
	plan int
}

func standingEndings(plans []*Plan) bestEndings {
	best := bestEndings{}
	for i, plan := range plans {
		for _, match := range plan.Claim.Matches {
			known, isKnown := best[match.Match]
			if match.Unranked && (!isKnown || match.Outranks(known.Summary)) {
				best[match.Match] = plannedEnding{Summary: match.Summary, plan: i}
			}
		}
	}
	return best
}

// displace reports whether a plan is to be left out, because its only match has a better ending in another. It fails
// with a [*Conflict] if such a match cannot be left out, as its proof has other matches too.
func (b bestEndings) displace(plan int, matches []MatchClaim) (bool, error) {
	for _, match := range matches {
		best := b[match.Match]
		if !best.Outranks(match.Summary) {
			continue
		}
		if len(matches) == 1 {
			return true, nil
		}
		const message = "%w: %s has an ending with higher scores, and a proof cannot be split"
		return false, &Conflict{First: best.plan, Second: plan, Err: fmt.Errorf(message, ErrOverlap, match.Match)}
	}
	return false, nil
}
