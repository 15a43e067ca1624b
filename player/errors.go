package player

import "errors"

// These are the refusals that a caller can act on. Beside them, a broken rule is a
// [*game.Rejection], and a journal's errors are returned as they are.
var (
	// ErrNoSeat reports a party that has no part in a match, or can get none.
	ErrNoSeat = errors.New("not your match")
	// ErrWaiting reports a match in which somebody else must do something first.
	ErrWaiting = errors.New("waiting for another player")
	// ErrForked reports a match that does not extend what this player has signed.
	ErrForked = errors.New("forked history")
	// ErrRolledBack reports a record that may lack some of what its party has signed. To
	// sign from it could reveal a dice secret twice, or give the match a second branch.
	ErrRolledBack = errors.New("this home may have forgotten what you signed")
	// ErrHandedOver reports a live match that the party now plays from another journal.
	ErrHandedOver = errors.New("you have handed this match over")
	// ErrRelay reports a relay that has forged, reordered or taken back an event.
	ErrRelay = errors.New("the relay cannot be trusted")

	// ErrNoNotice reports a timeout of which the seat has had no warning.
	ErrNoNotice = errors.New("no notice has been given at this position")
	// ErrNoticeRunning reports a timeout before its notice's deadline.
	ErrNoticeRunning = errors.New("the notice is still running")
	// ErrAnswered reports a seat that the referee has seen is not late.
	ErrAnswered = errors.New("the seat has answered")
)
