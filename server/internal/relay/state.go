package relay

import (
	"slices"
	"time"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player/wire"
)

// A state is a table at one moment. Only the holder of the table's writing lock adds to one. That is done in a
// copy, so earlier copies stay safe to read.
type state struct {
	wire.Table
	events []wire.Event
	// id is the match's, and is nil while a seat is free.
	id *game.Digest
	// ending is the hash of the history, once the match has ended.
	ending *game.Digest
	// position is nil while a seat is free, and in a closed table that was read from the store.
	position *game.Position
	// since is the uptime from which the awaited seat's clock runs.
	since time.Duration
	// isRestored holds for a table that was open in a backup from which the store was restored.
	isRestored bool
	// failure is what players are told while the proof cannot be made.
	failure string
}

func (s *state) addRow(row eventRow) error {
	if err := s.Add(row.Event); err != nil {
		return err
	}
	s.events = append(s.events, row.Event)
	s.since = row.Uptime.duration()
	if row.Match != nil {
		s.id = row.Match
	}
	if row.Ending != nil {
		s.ending = row.Ending
	}
	return nil
}

func (s state) stage() wire.Stage {
	switch {
	case s.Closing != nil:
		return s.Closing.Stage
	case !s.HasBegun():
		return wire.Seating
	case s.ending != nil:
		return wire.Proving
	}
	return wire.Playing
}

// isUnderWay reports whether some seat is awaited.
func (s state) isUnderWay() bool {
	stage := s.stage()
	return stage == wire.Seating || stage == wire.Playing
}

func (s state) isSolo() bool { return len(s.Offer.Seats) == 1 }

// isUnspentAttempt reports whether this is a solo match before its first action, which spends an attempt.
func (s state) isUnspentAttempt() bool { return s.isSolo() && len(s.Match.Actions) == 0 }

// awaited returns the seat that a table under way is waiting for.
func (s state) awaited() int {
	switch {
	case s.position == nil:
		return len(s.Match.Setup.Players)
	case !s.HasBegun():
		return slices.Index(s.Match.Consents, nil)
	case s.Match.Pending != nil:
		return s.position.Countersigner(s.Match.Pending.Seat)
	}
	return s.position.Awaited()
}
