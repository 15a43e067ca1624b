// Package rollup keeps a whole season in one proof of its table. docs/rollup.md says what that proof shows, and why.
//
// To verify, call [ReadProof] and then [Verifier.Verify], or [ReadReceipt] and [Verifier.VerifyReceipt]. To keep a
// season, [Create] or [Open] it in a [Store], give each [Round] to [Season.Add], and publish [Season.Proof].
// Package seasonstore has the store, so this one links no database.
//
// A season is a state, which steps change one at a time. One function, in step.go, is both the program that makes
// a step and the circuit that proves it. The season circuit, in package fold, then verifies the steps, the proofs of
// their matches, and the season proof before them.
package rollup

import (
	"errors"
	"fmt"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
)

// The levels of the two kinds of file.
const (
	LevelSeason  game.Level = "season"
	LevelReceipt game.Level = "receipt"
)

var (
	// ErrTerms reports terms that no season proof can hold its matches to.
	ErrTerms = errors.New("these terms cannot have a season proof")
	// ErrExists reports a store that already has a season.
	ErrExists = errors.New("the season exists")
	// ErrDamaged reports a store whose records are not those that the season committed to.
	ErrDamaged = errors.New("the season is damaged")
	// ErrNotFound reports a season, a player or a match that is not there, or a season that has no proof yet.
	ErrNotFound = errors.New("not found")
)

func badTerms(format string, args ...any) error { return wrap(ErrTerms, format, args...) }
func notFound(format string, args ...any) error { return wrap(ErrNotFound, format, args...) }
func invalid(format string, args ...any) error  { return wrap(aggregator.ErrInvalid, format, args...) }

func wrap(sentinel error, format string, args ...any) error {
	return fmt.Errorf("%w: %s", sentinel, fmt.Sprintf(format, args...))
}

// The codes of a [Refusal]. Those that a competition also has mean the same there.
const (
	CodeWrongGame    = "wrong_game"
	CodeWrongContext = "wrong_context"
	CodeWrongReferee = "wrong_referee"
	CodeNotOnRoster  = "not_on_roster"
	CodeCustomSetup  = "custom_setup"
	CodePairLimit    = "pair_limit"
	CodeAttemptLimit = "attempt_limit"
	// CodeNoEntry is for a match that a player did not sign an entry for.
	CodeNoEntry = "no_entry"
	// CodeAlreadyIn is for a match, a player or an amendment that the season has.
	CodeAlreadyIn = "already_in"
	// CodeTooDeep is for a proof that has been merged too many times over.
	CodeTooDeep   = "too_deep"
	CodeBadPlayer = "bad_player"
	CodeBadRuling = "bad_ruling"
	// CodeSeasonFull is for a step that would take a count past its limit.
	CodeSeasonFull = "season_full"
)

// A Refusal says why a season does not take a match, a player or an amendment.
type Refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (r *Refusal) Error() string { return r.Message }

func refuse(code, format string, args ...any) error {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}
