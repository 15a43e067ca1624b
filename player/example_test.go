package player_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/rules/arena"
)

// Two players play a short match of Arena. They share nothing but the match, which a real
// program would send with [game.Match.Marshal] and read with [game.ReadMatch].
func Example() {
	ctx := context.Background()
	newPlayer := func() player.Player {
		return player.Player{
			Signer:  must(action.GenerateKey(rand.Reader)),
			Journal: new(player.MemoryJournal),
			Games:   game.Games{arena.Game},
		}
	}
	red := newPlayer()
	blue := newPlayer()
	show := func(view *player.View) {
		wait := view.Awaited()
		fmt.Printf("seat %d is to %s\n", wait.Seat, wait.For)
	}

	// Red offers a match, and blue takes the free seat and consents.
	options := jsontext.Value(`{"max_turns": 4, "pieces": [
		{"id": 1, "seat": 0, "x": 300, "y": 130, "unit": "archer"},
		{"id": 2, "seat": 1, "x": 300, "y": 200, "unit": "hero"}]}`)
	setup := must(game.NewSetup(arena.Game, options, rand.Reader))
	offered := must(red.Offer(ctx, setup))
	show(offered)
	joined := must(blue.Join(ctx, offered.Match))
	show(joined)

	// Red consents, and shoots. The dice are rolled when blue countersigns.
	shot := &game.Typed{
		Kind:    "ranged",
		Fields:  map[string]jsontext.Value{"piece": []byte("1"), "target": []byte("2")},
		EndTurn: true,
	}
	sent := must(red.Act(ctx, joined.Match, shot))
	show(sent)
	rolled := must(blue.Act(ctx, sent.Match, nil))
	show(rolled)

	// Red's journal has the shot, so red signs nothing else in its place.
	_, err := red.Act(ctx, joined.Match, &game.Typed{Kind: "pass"})
	fmt.Println("a rewind is refused:", errors.Is(err, player.ErrForked))

	// Blue resigns, and red checks that.
	resigned := must(blue.Act(ctx, rolled.Match, &game.Typed{Kind: action.Resign}))
	outcome := must(red.Look(ctx, resigned.Match)).Position.Outcome()
	fmt.Printf("seat %d has won\n", *outcome.Winner)

	// Output:
	// seat 1 is to join
	// seat 0 is to consent
	// seat 1 is to countersign
	// seat 1 is to act
	// a rewind is refused: true
	// seat 0 has won
}

// must panics on an error, to keep the example short.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
