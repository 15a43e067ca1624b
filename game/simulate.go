package game

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/rules"
)

// A Simulation is a match between a game's bots. The same fields give the same
// actions. The players' keys follow from the seed alone, so anyone can sign with
// them: they are for tests.
type Simulation struct {
	Game *rules.Game
	Seed int64
	// Actions is the length that the bots aim at, or 0 for any.
	Actions int
	// Keys is as in [Seating].
	Keys ProvingKeys
}

// Play plays the match to its end, and calls visit, if not nil, with each action.
func (s Simulation) Play(ctx context.Context, visit func(*Transition) error) (*Hotseat, error) {
	h, next, err := s.Start(ctx)
	if err != nil {
		return nil, err
	}
	h.OnAction = visit
	for !h.Position.Outcome().Finished {
		if _, err := h.Play(ctx, next()); err != nil {
			return nil, err
		}
	}
	return h, nil
}

// Start agrees the match, and returns the function that gives the bots' next
// action. Each action that it gives must be played before it is called again.
func (s Simulation) Start(ctx context.Context) (*Hotseat, func() action.Action, error) {
	if err := checkLength(s.Actions); err != nil {
		return nil, nil, err
	}
	random := s.stream(fmt.Sprintf("%s/%d", s.Game.Name, s.Actions))
	choices := rand.New(random)
	options, bot, err := definitionOf(s.Game).Simulate(choices, s.Actions)
	if err != nil {
		return nil, nil, err
	}
	seating := Seating{Game: s.Game, Options: options, Keys: s.Keys}
	keyStream := s.stream("keys")
	for range s.Game.Seats {
		key, err := action.GenerateKey(keyStream)
		if err != nil {
			return nil, nil, err
		}
		seating.Players = append(seating.Players, key)
	}
	if s.Game.RefereeRolls() {
		// Every simulation has the same referee, so that their results can stand in one table.
		seating.Referee, err = action.GenerateKey(Simulation{}.stream("referee"))
		if err != nil {
			return nil, nil, err
		}
	}
	h, err := NewHotseat(ctx, seating, random)
	if err != nil {
		return nil, nil, err
	}
	next := func() action.Action {
		reveal, isDue := h.DueReveal()
		switch {
		case isDue:
			return reveal
		case bot != nil:
			return bot(h.Position.board, h.Position.Awaited())
		}
		return s.strategyAction(h, choices)
	}
	return h, next, nil
}

// longestSimulation stops a game that its strategy never ends.
const longestSimulation = 10_000

// strategyAction returns the awaited seat's action in a game that has no bots for a whole match.
// A strategy cannot aim at a length, so seats resign once the match has reached it.
func (s Simulation) strategyAction(h *Hotseat, random *rand.Rand) action.Action {
	p := h.Position
	seat := p.Awaited()
	resign := action.Action{Seat: seat, Kind: action.Resign}
	isLongEnough := p.Actions()+1 >= cmp.Or(s.Actions, longestSimulation)
	if isLongEnough && p.Check(resign, h.Players[seat]) == nil {
		return resign
	}
	return p.BotAction(seat, h.Players[seat], random)
}

// stream returns the random bytes that the seed gives for one purpose.
func (s Simulation) stream(purpose string) *rand.ChaCha8 {
	label := fmt.Appendf(nil, "turnfold/simulate/%d/%s", s.Seed, purpose)
	return rand.NewChaCha8(sha256.Sum256(label))
}
