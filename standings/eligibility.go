package standings

import (
	"fmt"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
)

// Eligibility says which valid matches belong in a table. Anyone can make a valid
// match against a key of their own, or with a referee of their own.
type Eligibility struct {
	// Context is what a match's must be, unless AnyContext holds.
	Context    string
	AnyContext bool
	// Referee is what a match's must be, unless AnyReferee holds. It is nil for none.
	Referee    *action.PublicKey
	AnyReferee bool
	// OnRoster reports whether a key may play. If it is nil, any may.
	OnRoster func(action.PublicKey) bool
	// Method, if set, must be able to rank a match with so many players.
	Method Method
}

// An Exclusion is why a match does not belong in a table.
type Exclusion struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Excludes returns why a match does not belong, or nil if it does. It reads only the
// match's context, referee and players, and
// whether its game is ranked.
func (e Eligibility) Excludes(match aggregator.Summary) *Exclusion {
	if !e.AnyContext && match.Context != e.Context {
		return newExclusion("wrong_context", "the match's context is %.100q, not %q", match.Context, e.Context)
	}
	if !e.AnyReferee && !sameReferee(match.Referee, e.Referee) {
		if e.Referee == nil {
			return newExclusion("wrong_referee", "the match has a referee, and must have none")
		}
		return newExclusion("wrong_referee", "the match's referee must be %s", e.Referee)
	}
	if match.Unranked {
		return newExclusion("wrong_game", "%s has no winner, and is not ranked", match.Game)
	}
	if e.Method != "" {
		if err := e.Method.Check(len(match.Players)); err != nil {
			return newExclusion("wrong_game", "%v", err)
		}
	}
	for _, key := range match.Players {
		if e.OnRoster != nil && !e.OnRoster(key) {
			return newExclusion("not_on_roster", "%s is not on the roster", key)
		}
	}
	return nil
}

func newExclusion(code, format string, args ...any) *Exclusion {
	return &Exclusion{Code: code, Message: fmt.Sprintf(format, args...)}
}

// sameReferee reports whether two referees are one key, or are both absent.
func sameReferee(a, b *action.PublicKey) bool {
	if a == nil || b == nil {
		return a == b
	}
	return *a == *b
}
