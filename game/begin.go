package game

import (
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/turn"
)

// CheckOffer checks a setup in which seats may still be free.
func (s Setup) CheckOffer(games Games) error {
	_, _, err := s.check(games)
	return err
}

func (s Setup) check(games Games) (*terms, rules.Start[engine.Board], error) {
	var start rules.Start[engine.Board]
	g, err := games.Find(s.Game, s.RulesVersion)
	switch {
	case err != nil:
		return nil, start, err
	case len(s.Players) > g.Seats:
		return nil, start, wrongSeats(g, len(s.Players))
	case len(s.Context) > MaxContextBytes:
		return nil, start, badSetup("the context is over the limit of %d bytes", MaxContextBytes)
	case len(s.Options) > MaxOptionsBytes:
		return nil, start, badSetup("the options are over the limit of %d bytes", MaxOptionsBytes)
	}
	for seat, player := range s.Players {
		if g.Dice > 0 != (player.Commitment != Digest{}) {
			return nil, start, badSetup("seat %d needs a dice commitment if, and only if, the game has dice", seat)
		}
	}
	start, err = g.Begin(s.Options)
	if err != nil {
		return nil, start, refuseOptions(err)
	}
	parties, err := s.parties()
	return &terms{game: g, setup: s, parties: parties}, start, err
}

// Begin checks the setup, and returns the position that players consent to.
func (s Setup) Begin(games Games) (*Position, error) {
	terms, start, err := s.check(games)
	if err != nil {
		return nil, err
	}
	g := terms.game
	if len(s.Players) < g.Seats {
		return nil, wrongSeats(g, len(s.Players))
	}
	state := blankState(g)
	state.Match = terms.parties.id()
	state.Turn = turn.Initial()
	state.History = state.Match
	for seat, player := range s.Players {
		if g.Dice > 0 {
			state.Commitments[seat] = player.Commitment.Value()
		}
		state.Scores[seat] = rules.Const(start.Scores[seat])
	}
	p := &Position{terms: terms, board: start.Board, tallies: make([]tally, g.Seats)}
	trace := arith.Run(func(s arith.Scope) {
		state.Board = rootOf(s, start.Board)
		p.state = state
		p.digest = state.digest(s, g).Element()
	})
	if trace.Violation != nil {
		return nil, badSetup("%s", trace.Violation.Reason)
	}
	return p, nil
}

func wrongSeats(g *rules.Game, players int) error {
	return badSetup("%s takes %d players, not %d", g.Name, g.Seats, players)
}
