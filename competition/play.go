package competition

import (
	"cmp"
	"time"

	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/standings"
)

// This file has the terms that say who may play, how often and how fast, and what the results are ranked by.

// A Signup says how players get onto the roster.
type Signup string

const (
	// SignupRoster leaves that to an admin.
	SignupRoster Signup = "roster"
	// SignupOpen also lets anyone put themselves on it.
	SignupOpen Signup = "open"
)

const (
	// DefaultPairLimit is the limit on each pair under open sign-up, where anyone can enter a second key and beat it.
	DefaultPairLimit = 10
	// DefaultClockSeconds is the clock of a competition that the server referees.
	DefaultClockSeconds = 60

	maxClockSeconds = 30 * 24 * 60 * 60
)

// Clock returns how long the server waits for a seat before it calls a timeout.
func (t Terms) Clock() time.Duration { return time.Duration(t.ClockSeconds) * time.Second }

// IssuesAttempts reports whether a match counts only if the server spent one of its player's attempts on it.
func (c Competition) IssuesAttempts() bool {
	return c.MaxAttempts > 0 || c.ServerReferees && c.Rank == standings.ByBestScore
}

// CheckAttempt returns a [*Refusal] unless a player who has spent so many attempts may have another.
func (t Terms) CheckAttempt(spent int) error {
	if t.MaxAttempts == 0 || spent < t.MaxAttempts {
		return nil
	}
	return refuse(CodeAttemptLimit, "the player has no attempt left of the %d that %s allows", t.MaxAttempts, t.ID)
}

// withDefaults fills in the terms that were left out. A default limit comes only with a change of sign-up, so that
// an admin can lift it afterwards.
func (t Terms) withDefaults(g *rules.Game, before Signup) Terms {
	t.Signup = cmp.Or(t.Signup, SignupRoster)
	t.Rank = cmp.Or(t.Rank, standings.MethodFor(g.Seats))
	if t.Roster == nil {
		t.Roster = []Entrant{}
	}
	hasOpened := t.Signup == SignupOpen && before != SignupOpen
	if hasOpened && g.Seats > 1 && !t.NoPairLimit {
		t.MaxPerPair = cmp.Or(t.MaxPerPair, DefaultPairLimit)
	}
	return t
}

// validatePlay checks terms that have their defaults against their game.
func (t Terms) validatePlay(g *rules.Game) error {
	isSolo := g.Seats == 1
	switch {
	case g.Unranked:
		return badTerms("%s has no winner, so a competition cannot rank its players", g.Name)
	case t.Rank != standings.MethodFor(g.Seats):
		return badTerms("a competition of %s ranks by %s, not by %.40q", g.Name, standings.MethodFor(g.Seats), t.Rank)
	case t.Signup != SignupRoster && t.Signup != SignupOpen:
		return badTerms("signup is %s or %s, not %.40q", SignupRoster, SignupOpen, t.Signup)
	case t.ClockSeconds < 0 || t.ClockSeconds > maxClockSeconds:
		return badTerms("clock_seconds is %d, and must be from 1 to %d", t.ClockSeconds, maxClockSeconds)
	case t.MaxAttempts < 0:
		return badTerms("max_attempts is %d, and must be 1 or more, or 0 for no limit", t.MaxAttempts)
	case t.MaxAttempts > 0 && !isSolo:
		return badTerms("max_attempts is for a solo game, and %s has %d seats; see max_per_pair", g.Name, g.Seats)
	case t.MaxPerPair > 0 && isSolo:
		return badTerms("%s is a solo game, and has no pairs to limit; see max_attempts", g.Name)
	case t.MaxPerPair > 0 && t.NoPairLimit:
		return badTerms(`"max_per_pair" and "no_pair_limit" do not go together`)
	case t.NoReferee && isSolo && g.HasRolls():
		return badTerms("%s needs a referee, or its player could choose the seed", g.Name)
	}
	return nil
}

// OnServer returns the competition as a server holds it, given whether that server is its referee. It refuses the
// terms that no other referee is known to enforce.
func (c Competition) OnServer(isReferee bool) (Competition, error) {
	c.ServerReferees = isReferee
	switch {
	case isReferee:
		c.ClockSeconds = cmp.Or(c.ClockSeconds, DefaultClockSeconds)
	case c.ClockSeconds > 0:
		return Competition{}, badTerms("only the server keeps a clock, so it must be the referee")
	case c.MaxAttempts > 0:
		return Competition{}, badTerms("only the server can limit attempts, so it must be the referee")
	}
	return c, nil
}
