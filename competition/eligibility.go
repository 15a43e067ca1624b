package competition

import (
	"bytes"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/standings"
)

// A Status says whether a competition takes results.
type Status string

// The statuses.
const (
	Upcoming Status = "upcoming"
	Open     Status = "open"
	Closed   Status = "closed"
)

// Status returns the competition's status at this time.
func (t Terms) Status(now time.Time) Status {
	switch {
	case t.CheckOpen(now) == nil:
		return Open
	case !t.Closed && now.Before(t.Opens):
		return Upcoming
	}
	return Closed
}

// CheckOpen returns a [*Refusal] unless results may be submitted at this time.
func (t Terms) CheckOpen(now time.Time) error {
	switch {
	case t.Closed:
		return refuse(CodeClosed, "%s is closed", t.ID)
	case !t.Closes.IsZero() && !now.Before(t.Closes):
		return refuse(CodeClosed, "%s closed after %s", t.ID, t.ClosesText())
	case now.Before(t.Opens):
		return refuse(CodeNotOpen, "%s is not open until %s", t.ID, t.OpensText())
	}
	return nil
}

// CheckPair returns a [*Refusal] unless two players with this many counted matches
// may have another.
func (t Terms) CheckPair(met int) error {
	if t.MaxPerPair <= 0 || met < t.MaxPerPair {
		return nil
	}
	const message = "these two have had as many matches with each other as count, which is %d"
	return refuse(CodePairLimit, message, t.MaxPerPair)
}

// CheckEligible returns a [*Refusal] unless a match with this legal setup belongs in
// the competition. Seats may still be free.
func (c Competition) CheckEligible(games game.Games, setup game.Setup) error {
	if setup.Game != c.Game || setup.RulesVersion != c.RulesVersion {
		return refuse(CodeWrongGame, "the match is of %s version %d, and %s is for %s version %d",
			setup.Game, setup.RulesVersion, c.ID, c.Game, c.RulesVersion)
	}
	match := aggregator.Summary{Context: setup.Context, Referee: setup.Referee}
	for _, player := range setup.Players {
		match.Players = append(match.Players, player.Key)
	}
	eligibility := standings.Eligibility{Context: c.Context, Referee: c.Referee, OnRoster: c.isOnRoster}
	if exclusion := eligibility.Excludes(match); exclusion != nil {
		return refuse(exclusion.Code, "in %s, %s", c.ID, exclusion.Message)
	}
	g, err := games.Find(c.Game, c.RulesVersion)
	if err != nil {
		return err
	}
	return c.checkOptions(g, setup.Options)
}

func (t Terms) isOnRoster(key action.PublicKey) bool { return indexOf(t.Roster, key) >= 0 }

// IsRefereedBy reports whether a key, which may be nil, is the referee's.
func (t Terms) IsRefereedBy(key *action.PublicKey) bool {
	return t.Referee != nil && key != nil && *t.Referee == *key
}

func (t Terms) checkOptions(g *rules.Game, signed jsontext.Value) error {
	if t.CustomSetups || t.hasSetup(signed) {
		return nil
	}
	if len(t.Setups) == 0 {
		if err := g.CheckStandard(signed); err != nil {
			return refuse(CodeCustomSetup, "%s asks for a standard setup, but %v", t.ID, err)
		}
		return nil
	}
	// Another program may have signed the same options without their defaults.
	complete, err := g.Normalize(signed)
	if err != nil || !t.hasSetup(complete) {
		return refuse(CodeCustomSetup, "the match's setup is not one that %s pins", t.ID)
	}
	return nil
}

// hasSetup reports whether some options are among the setups, however their JSON is laid out.
func (t Terms) hasSetup(options jsontext.Value) bool {
	wanted := canonical(options)
	for _, setup := range t.Setups {
		if bytes.Equal(canonical(setup), wanted) {
			return true
		}
	}
	return false
}

func canonical(options jsontext.Value) jsontext.Value {
	options = options.Clone()
	_ = options.Canonicalize(jsontext.CanonicalizeRawInts(false)) // What is not JSON stays as it is.
	return options
}
