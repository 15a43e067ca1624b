package rules

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/turnfold/turnfold/internal/engine"
)

// A Definition is a whole game.
//
// Options is what players agree on before a match, and View is what programs are
// shown of a board. Both are structs with JSON tags, in which a field is required
// unless it is tagged omitzero. Board is a struct of Ints, Bools, [Table]s, and
// structs and arrays of the first two. Each of its fields is hashed to a root of
// its own, so small ones are cheaper together in one struct.
type Definition[Options, Board, View any] struct {
	Outline

	// Setup checks the options and lays out the first position. It also writes any
	// defaults into the options, so that players sign them. An error is [BadSetup].
	Setup func(*Options, *Start[Board]) error

	// Step is the rule book: it judges one action and changes the board.
	Step func(Step, *Board)

	// Secret is a [Secret] if any kind of action hides or reads one, and else nil.
	Secret SecretOf[Board]

	// View shows a board to programs, and Describe to people, in whole lines.
	View     func(*Board) View
	Describe func(*Board) string

	// Draw shows a board on a web page, which otherwise has Describe's text. Optional.
	Draw func(*Board) Picture

	// Fair returns options that favour no seat, which a competition pins unless its
	// admin gives others. Without it, those are the defaults that Setup writes. Optional.
	Fair func() Options

	// Standard says why legal options are refused by a competition that was stored
	// without pinned setups. It sees them as signed, perhaps without defaults. Optional.
	Standard func(*Options) error

	// Narrate says what an action did, in words that follow its player's name.
	Narrate func(e Event, before, after *Board) string

	// Choices suggests actions to a seat, of which the engine shows the legal ones.
	// Without it, the engine tries all values of each kind's parameters, or just
	// zeros if there are over a thousand. Optional.
	Choices func(b *Board, seat int) []Choice

	// Bots returns options for a match, and a player for all of its seats. The
	// match should last this many actions, or any number if that is 0. Optional.
	Bots func(random *rand.Rand, actions int) (Options, Bot[Board])

	// Pins tell verifiers which circuits prove the game. Optional.
	Pins Pins
}

// A Choice is an action that a player could make.
type Choice struct {
	Action
	// Note tells of the others that it stands for, such as moves to other cells.
	Note string
}

// A Start is the first position of a match. Seat 0 has the first turn.
type Start[Board any] struct {
	Board  Board
	Scores []int // by seat, from 0 to 2^24 − 1
}

// A Bot returns a legal action for the seat that is awaited.
type Bot[Board any] func(board *Board, seat int) Action

// An Event is what one action came to.
type Event struct {
	Action
	Dice    []int          // nil unless it rolled
	Reports map[string]int // from [Step.Report]
}

const defaultPackSize = 32

// Define returns the game that d describes. It panics if d is not well formed, so
// call it where a package's variables are initialised.
func Define[Options, Board, View any](d Definition[Options, Board, View]) *Game {
	d.PackSize = cmp.Or(d.PackSize, defaultPackSize)
	if err := d.check(); err != nil {
		panic(fmt.Sprintf("rules: game %q: %v", d.Name, err))
	}
	var definition engineDefinition = &untyped[Options, Board, View]{typed: d}
	g := &Game{Outline: d.Outline, engineHandle: engine.NewHandle(definition)}
	g.Pin(d.Pins)
	return g
}

func (d *Definition[Options, Board, View]) check() error {
	switch {
	case d.Setup == nil || d.Step == nil || d.View == nil || d.Describe == nil || d.Narrate == nil:
		return errors.New("only Secret, Draw, Fair, Standard, Choices and Bots may be left out")
	case d.HasSecrets() != (d.Secret != nil):
		return errors.New("it needs a Secret if, and only if, a kind of action uses one")
	case d.Secret != nil && !d.Secret.isComplete():
		return errors.New("its Secret needs a Parse and a Step")
	}
	return d.Outline.check()
}
