package competition

import (
	"errors"
	"maps"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// ErrUnfinished reports a match file that has no ending to compare.
var ErrUnfinished = errors.New("the match file has no ending")

// A Branch is one history of a match, from its start to an ending.
type Branch struct {
	// Last is the position at the ending.
	Last  *game.Position
	steps []step
}

// A step is one action of a branch.
type step struct {
	action.Signed
	// history is the hash of every action up to this one. It leaves out the bytes of
	// signatures and proofs, so nobody can make one action pass for two by changing those.
	history game.Digest
	// signers are the seats that signed it, in order. A roll has its countersigner too, who in a solo match is
	// the referee. A timeout has none, and nor does a step that anyone may add.
	signers []int
}

// Replay checks a whole match file, and returns its branch. The keys are as for
// [game.Match.Replay].
func Replay(m *game.Match, games game.Games, own *keys.Verifier) (Branch, error) {
	var steps []step
	last, err := m.Replay(games, own, func(t *game.Transition) error {
		history := t.After.State().History.Element()
		steps = append(steps, step{Signed: t.Signed, history: history, signers: signersOf(t)})
		return nil
	})
	if err != nil {
		return Branch{}, err
	}
	if !last.Outcome().Finished {
		return Branch{}, ErrUnfinished
	}
	return Branch{Last: last, steps: steps}, nil
}

func signersOf(t *game.Transition) []int {
	signed := t.Signed
	switch {
	case signed.Kind == action.Timeout || signed.Signature == action.Signature{}:
		return nil
	case signed.Countersignature == action.Countersignature{}:
		return []int{signed.Seat}
	}
	return []int{signed.Seat, t.Before.Countersigner(signed.Seat)}
}

// History returns the hash of all of the branch's actions.
func (b Branch) History() game.Digest { return b.steps[len(b.steps)-1].history }

func (b Branch) ranking() aggregator.Ranking { return aggregator.RankingOf(b.Last.Outcome()) }

func (b Branch) isSolo() bool { return len(b.Last.Players()) == 1 }

// afterSharedSteps returns what is left of two different branches after the actions that they
// share. Neither is empty, since nothing follows an ending.
func afterSharedSteps(a, b Branch) (restOfA, restOfB []step) {
	shared := 0
	for a.steps[shared].history == b.steps[shared].history {
		shared++
	}
	return a.steps[shared:], b.steps[shared:]
}

func (s step) isTimeout() bool     { return s.Kind == action.Timeout }
func (s step) isResignation() bool { return s.Kind == action.Resign }
func (s step) rolls() bool         { return len(s.signers) > 1 }

// isSameAttempt reports whether two steps differ only in what the countersigner added.
func (s step) isSameAttempt(other step) bool {
	return s.rolls() && s.Seat == other.Seat && s.Kind == other.Kind && s.EndTurn == other.EndTurn &&
		s.Reveal == other.Reveal && s.Commitment == other.Commitment && maps.Equal(s.Params, other.Params) &&
		maps.EqualFunc(s.Lists, other.Lists, slices.Equal)
}

// signers lists the seats that signed some steps, once for each signature and in order.
func signers(steps []step) []int {
	var seats []int
	for _, s := range steps {
		seats = append(seats, s.signers...)
	}
	return seats
}
