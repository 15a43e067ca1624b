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

// Begin checks the setup, and returns the position that players consent to.
func (s Setup) Begin(games Games) (*Position, error) {
	info, start, err := s.check(games)
	if err != nil {
		return nil, err
	}
	g := info.game
	if len(s.Players) < g.Seats {
		return nil, wrongSeats(g, len(s.Players))
	}
	if g.RefereeRolls() && (s.Referee == nil || s.RefereeCommitment == Digest{}) {
		return nil, badSetup("%s needs a referee with a dice commitment, or the player could choose a roll", g.Name)
	}

	state := blankState(g)
	state.Match = info.parties.matchID()
	state.History = state.Match
	state.Turn = turn.Initial()
	for seat, player := range s.Players {
		if g.HasRolls() {
			state.Commitments[seat] = player.Commitment.Value()
		}
		state.Scores[seat] = arith.Const(start.Scores[seat])
	}
	if g.RefereeRolls() {
		state.Commitments[g.Seats] = s.RefereeCommitment.Value()
	}
	for seat := range state.MustSeal {
		state.MustSeal[seat] = arith.Truth(start.AwaitsAll)
	}
	var digest Digest
	trace := arith.Run(func(scope arith.Scope) {
		state.Board = rootOf(scope, start.Board)
		digest = state.digest(scope, g).Element()
	})
	if trace.Violation != nil {
		return nil, badSetup("%s", trace.Violation.Reason)
	}
	seedUses := make([]seedUse, g.Seats+1)
	return &Position{matchInfo: info, state: state, digest: digest, board: start.Board, seedUses: seedUses}, nil
}

// check is all of a setup's checks but that every seat is taken.
func (s Setup) check(games Games) (*matchInfo, engine.Start, error) {
	g, err := games.Find(s.Game, s.RulesVersion)
	if err != nil {
		return nil, engine.Start{}, err
	}
	if err := s.checkShape(g); err != nil {
		return nil, engine.Start{}, err
	}
	start, err := definitionOf(g).Begin(s.Options)
	if err != nil {
		return nil, engine.Start{}, rejectOptions(err)
	}
	parties, err := s.parties()
	if err != nil {
		return nil, engine.Start{}, err
	}
	return &matchInfo{game: g, setup: s, parties: parties}, start, nil
}

// checkShape checks the setup's sizes, and that it has the commitments that g needs.
func (s Setup) checkShape(g *rules.Game) error {
	switch {
	case len(s.Players) > g.Seats:
		return wrongSeats(g, len(s.Players))
	case len(s.Context) > maxContextBytes:
		return badSetup("the context is over the limit of %d bytes", maxContextBytes)
	case s.RefereeCommitment != Digest{} && !g.RefereeRolls():
		return badSetup("the referee of %s rolls no dice, and so has no commitment", g.Name)
	case len(s.Options) > MaxOptionsBytes:
		return badSetup("the options are over the limit of %d bytes", MaxOptionsBytes)
	}
	hasDice := g.HasRolls()
	for seat, player := range s.Players {
		hasCommitment := player.Commitment != Digest{}
		if hasCommitment != hasDice {
			return badSetup("seat %d needs a dice commitment if, and only if, the game has dice", seat)
		}
	}
	return nil
}

func wrongSeats(g *rules.Game, players int) error {
	return badSetup("%s takes %d players, not %d", g.Name, g.Seats, players)
}
