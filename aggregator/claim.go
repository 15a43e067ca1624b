package aggregator

import (
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
)

const (
	// LevelTournament is the level of a proof of several finished games.
	LevelTournament game.Level = "tournament"
	// LevelSpan is the level of consecutive actions that fill no other, such as the first three turns of five.
	// Only merging gives such a proof, which is then merged again.
	LevelSpan game.Level = "span"
)

// levelsOf returns the levels of a claim of one match.
func levelsOf(summary game.Summary) []game.Level {
	if len(summary.Levels) == 0 {
		return []game.Level{LevelSpan}
	}
	return summary.Levels
}

// A Claim is what a proof says.
type Claim struct {
	// Levels are all that the proof fills, narrowest first. They follow from the
	// states, and stand here only for people to read.
	Levels  []game.Level `json:"levels"`
	Matches []MatchClaim `json:"matches"`
}

// Fills reports whether the claim is of this level, perhaps among others. A game
// will do for a tournament of one, and any proof of one match for a span.
func (c Claim) Fills(level game.Level) bool {
	if level == LevelTournament && slices.Contains(c.Levels, game.LevelGame) {
		return true
	}
	if level == LevelSpan {
		return len(c.Matches) == 1
	}
	return slices.Contains(c.Levels, level)
}

// Level returns the widest level of a claim that has been verified.
func (c Claim) Level() game.Level { return c.Levels[len(c.Levels)-1] }

// Summaries returns what the claim says of each match.
func (c Claim) Summaries() []Summary {
	summaries := make([]Summary, len(c.Matches))
	for i, match := range c.Matches {
		summaries[i] = match.Summary
	}
	return summaries
}

// A MatchClaim says that legal actions lead from one state of a match to another.
type MatchClaim struct {
	Summary
	game.Agreement
	From game.State `json:"from"`
	To   game.State `json:"to"`
}

// A Summary is what follows from a setup and two states: who played, and how it ended.
type Summary struct {
	Game        string             `json:"game"`
	Match       game.Digest        `json:"match"`
	Context     string             `json:"context"`
	Players     []action.PublicKey `json:"players"`
	Referee     *action.PublicKey  `json:"referee"`
	FirstAction int                `json:"first_action"`
	Actions     int                `json:"actions"`
	// Anchored holds if the first state is the match's first. Any other could
	// have been invented, so the claim is then conditional and has no outcome.
	Anchored bool `json:"anchored"`
	game.Outcome
}

func (s Summary) lastAction() int { return s.FirstAction + s.Actions - 1 }

// SameResult reports whether two endings of a match are the same in all that is ranked.
func (s Summary) SameResult(other Summary) bool {
	return RankingOf(s.Outcome).Equal(RankingOf(other.Outcome))
}

// SameWinner reports whether two endings of a match have the same winner, or none.
func (s Summary) SameWinner(other Summary) bool { return SameSeat(s.Winner, other.Winner) }

// SameSeat reports whether two winners are one seat, or are both nil for a draw.
func SameSeat(a, b *int) bool {
	if a == nil || b == nil {
		return a == b
	}
	return *a == *b
}

// claimOf describes the actions between two states of the match that begins at start. It also
// returns the game's own summary of them, which has their levels and the states' digests.
func claimOf(agreement game.Agreement, start *game.Position, from, to game.State) (MatchClaim, game.Summary, error) {
	between, err := start.Summarize(from, to)
	if err != nil {
		return MatchClaim{}, game.Summary{}, err
	}
	summary := Summary{
		Game:        agreement.Setup.Game,
		Match:       start.Match(),
		Context:     agreement.Setup.Context,
		Players:     start.Players(),
		Referee:     agreement.Setup.Referee,
		FirstAction: from.Actions.Known() + 1,
		Actions:     between.Actions,
		Anchored:    between.Anchored,
		Outcome:     between.Outcome,
	}
	return MatchClaim{Summary: summary, Agreement: agreement, From: from, To: to}, between, nil
}
