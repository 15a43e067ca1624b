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
	// ErrDispute reports two valid endings of one match, with different winners.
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

// Add reports whether a match is new. It fails with [ErrDispute], and keeps the
// first result, if the match is known with another winner.
func (r Results) Add(s Summary) (isNew bool, err error) {
	known, ok := r[s.Match]
	if !ok {
		r[s.Match] = s
	} else if !known.SameWinner(s) {
		return false, fmt.Errorf("%w: %s has two different results", ErrDispute, s.Match)
	}
	return !ok, nil
}

// SameWinner reports whether two endings of a match are the same result.
func (s Summary) SameWinner(other Summary) bool { return SameSeat(s.Winner, other.Winner) }

// SameSeat reports whether two winners are one seat, or are both nil for a draw.
func SameSeat(a, b *int) bool {
	if a == nil || b == nil {
		return a == b
	}
	return *a == *b
}

// A Conflict says which of the plans given to [Tournament] cannot go together.
type Conflict struct {
	First, Second int
	Err           error // matches [ErrDispute] or [ErrOverlap]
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
	order := make([]int, len(plans))
	for i, plan := range plans {
		order[i] = i
		if !plan.Claim.Fills(LevelTournament) {
			return nil, fmt.Errorf("%w: a tournament is made of whole games", ErrSelection)
		}
	}
	// Matches of one game share folds. The largest proofs go first among those that
	// are carried, since one cannot be split.
	slices.SortStableFunc(order, func(i, j int) int {
		a := plans[i]
		b := plans[j]
		return cmp.Or(cmp.Compare(len(a.carried), len(b.carried)), cmp.Compare(len(b.Claim.Matches), len(a.Claim.Matches)),
			cmp.Compare(a.Claim.Matches[0].Game, b.Claim.Matches[0].Game))
	})

	joined := &Plan{isTournament: true}
	results := Results{}
	source := map[game.Digest]int{}
	for _, i := range order {
		plan := plans[i]
		fresh := 0
		earlier := 0
		for _, match := range plan.Claim.Matches {
			isNew, err := results.Add(match.Summary)
			if isNew {
				source[match.Match] = i
				fresh++
			} else if earlier = source[match.Match]; err != nil {
				return nil, &Conflict{earlier, i, err}
			}
		}
		if fresh > 0 && fresh < len(plan.Claim.Matches) {
			return nil, &Conflict{earlier, i, fmt.Errorf("%w: a proof cannot be split, so give all of its matches or none", ErrOverlap)}
		}
		if fresh > 0 {
			joined.Claim = Claim{plan.Claim.Levels, append(joined.Claim.Matches, plan.Claim.Matches...)}
			joined.Parts = append(joined.Parts, plan.Parts...)
			joined.carried = append(joined.carried, plan.carried...)
		}
	}
	if len(joined.Claim.Matches) > 1 {
		joined.Claim.Levels = []game.Level{LevelTournament}
	}
	joined.Level = joined.Claim.Level()
	return joined, nil
}
