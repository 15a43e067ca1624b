package seasons

import (
	"strings"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rollup"
	"github.com/turnfold/turnfold/standings"
)

// A roundBuilder gathers what would bring some of a season's entries in line with the leaderboard.
type roundBuilder struct {
	*Keeper
	season *season
	names  standings.Roster
	round  rollup.Round
	// inputOfMatch says which input each new match is taken from, as a tournament proof may hold other endings.
	inputOfMatch map[game.Digest]int
	inputOfProof map[keys.Digest]int
}

func (k *Keeper) roundOf(s *season, matches []game.Digest) (rollup.Round, error) {
	names, err := k.Board.Names(s.id)
	if err != nil {
		return rollup.Round{}, err
	}
	b := &roundBuilder{Keeper: k, season: s, names: names}
	b.round.Referee = k.Referee // The leaderboard counts only the attempts that the server issued.
	b.inputOfMatch = map[game.Digest]int{}
	b.inputOfProof = map[keys.Digest]int{}
	isSeen := map[game.Digest]bool{}
	for _, match := range matches {
		if isSeen[match] {
			continue
		}
		isSeen[match] = true
		if err := b.follow(match); err != nil {
			return rollup.Round{}, err
		}
	}
	b.round.Wants = func(input int, match game.Digest) bool {
		chosen, isWanted := b.inputOfMatch[match]
		return isWanted && chosen == input
	}
	return b.round, nil
}

// follow adds what one result calls for. A suspended result is void in the season until it has a ruling.
func (b *roundBuilder) follow(match game.Digest) error {
	result, err := b.Board.Result(b.season.id, match)
	if err != nil {
		return err
	}
	entry, err := b.season.Entry(match)
	if err != nil {
		return err
	}
	counts := aggregator.RankingOf(result.AsRuled().Outcome)
	switch {
	case !result.Counts():
		if entry != nil && !entry.Void {
			b.round.Amendments = append(b.round.Amendments, rollup.Amendment{Match: match, Void: true})
		}
	case entry == nil:
		if !counts.Equal(aggregator.RankingOf(result.Outcome)) {
			b.rule(result, counts)
		}
		return b.take(result)
	case entry.Void || !counts.Equal(entry.Ranking()):
		b.rule(result, counts)
	}
	return nil
}

func (b *roundBuilder) rule(result competition.Result, counts aggregator.Ranking) {
	ruling := rollup.Amendment{Match: result.Match}
	switch {
	case counts.Scores != nil:
		ruling.Score = &counts.Scores[0]
	case counts.Winner != nil:
		ruling.Winner = &result.Players[*counts.Winner]
	default:
		ruling.Draw = true
	}
	b.round.Amendments = append(b.round.Amendments, ruling)
}

// take adds a new result. A player who signed up after the season began joins it with their first result, so that
// sign-ups alone cost no proofs. The season passes over those whom it has.
func (b *roundBuilder) take(result competition.Result) error {
	for _, key := range result.Players {
		b.round.Players = append(b.round.Players, rollup.Entrant{Name: b.names[key], Key: key})
	}
	plan, err := b.planFromActions(result)
	if err != nil {
		return err
	}
	if plan != nil {
		b.inputOfMatch[result.Match] = len(b.round.Inputs)
		b.round.Inputs = append(b.round.Inputs, plan)
		return nil
	}
	if _, isInput := b.inputOfProof[result.Proof]; !isInput {
		plan, err = b.planFromProof(result)
		if err != nil {
			return err
		}
		b.inputOfProof[result.Proof] = len(b.round.Inputs)
		b.round.Inputs = append(b.round.Inputs, plan)
	}
	b.inputOfMatch[result.Match] = b.inputOfProof[result.Proof]
	return nil
}

// planFromActions returns nil unless the server holds the very actions that the result's proof is of.
func (b *roundBuilder) planFromActions(result competition.Result) (*aggregator.Plan, error) {
	match, err := b.Queue.FinishedMatch(result.Match)
	if err != nil || match == nil {
		return nil, err
	}
	plan, err := aggregator.NewPlan(b.Games, b.Queue.Keys.Verifier(), match, aggregator.Selection{})
	if err != nil || plan.Claim.Matches[0].To.History.Element() != result.History {
		return nil, err
	}
	return plan, nil
}

func (b *roundBuilder) planFromProof(result competition.Result) (*aggregator.Plan, error) {
	const ownProof = 0
	file, err := b.Board.Proof(b.season.id, result.Match, ownProof)
	if err != nil {
		return nil, err
	}
	return aggregator.Verifier{Games: b.Games, Keys: b.Queue.Keys.Verifier()}.Admit(strings.NewReader(file))
}
