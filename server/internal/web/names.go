package web

import (
	"cmp"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/standings"
)

// A NamedCompetition is the competition that a page belongs to, with its players' names.
// A page outside any competition has the zero value, and shows keys in their place.
type NamedCompetition struct {
	competition.Competition
	// PlayerNames has present and former players.
	PlayerNames standings.Roster
}

// Name returns what a page calls a player.
func (c NamedCompetition) Name(key action.PublicKey) string {
	return cmp.Or(c.PlayerNames[key], short(key))
}

// A Verdict says how a match ended. The winner's name is apart, so that a page can stop
// its writing direction from affecting the other words.
type Verdict struct {
	Winner string
	Words  string
}

// Verdict says how a finished match ended.
func (c NamedCompetition) Verdict(match aggregator.Summary) Verdict {
	return c.endingVerdict(match.Players, match.Outcome)
}

// Ruled says which result a ruling gave.
func (c NamedCompetition) Ruled(result competition.Result) Verdict {
	return c.verdict(result.Players, result.Ruling.Winner, " by a ruling")
}

func (c NamedCompetition) endingVerdict(players []action.PublicKey, outcome game.Outcome) Verdict {
	var how string
	switch *outcome.EndedBy {
	case game.ByResignation:
		how = " by resignation"
	case game.ByTimeout:
		how = " by the referee’s timeout"
	}
	return c.verdict(players, outcome.Winner, how)
}

func (c NamedCompetition) verdict(players []action.PublicKey, winner *int, how string) Verdict {
	if winner == nil {
		return Verdict{Words: "Drawn" + how}
	}
	return Verdict{Winner: c.Name(players[*winner]), Words: "wins" + how}
}
