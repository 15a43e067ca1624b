package rules

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/turnfold/turnfold/action"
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

	// Forfeit runs in place of Step for a resignation or a timeout of the acting seat. It
	// can tidy the board for those who play on, and can refuse the forfeit. Optional.
	Forfeit func(Step, *Board)

	// Secret is a [Secret] if any kind of action uses one, and else nil.
	Secret SecretOf[Board]

	// View shows a board to programs, and Describe to people, in whole lines.
	View     func(*Board) View
	Describe func(*Board) string

	// Draw shows a board on a web page, which otherwise has Describe's text. Optional.
	Draw func(*Board) Picture

	// DrawAction is like Draw for the board after an action, and also shows what that
	// action did. Optional.
	DrawAction func(e Event, before, after *Board) Picture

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

	// Strategy picks a bot's action, given the legal ones among the choices. It may return
	// any other legal action too. Without it, a bot picks at random. Optional.
	Strategy func(random *rand.Rand, b *Board, seat int, legal []Action) Action

	// Bots returns options for a simulated match, and a player for all of its seats, or nil
	// to leave them to Strategy. The match should last this many actions, or any number if
	// that is 0. Without it, a simulation has the fair options. Optional.
	Bots func(random *rand.Rand, actions int) (Options, Bot[Board])

	// Excerpts is an [Excerpts], if people are to check their own items of a board. Optional.
	Excerpts ExcerptsOf[Board]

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
	// AwaitsAll begins the match with simultaneous moves, as [Step.AwaitAll] would.
	AwaitsAll bool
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
	if d.HasSealedMoves() {
		d.Kinds = append(slices.Clone(d.Kinds), Kind{Name: action.Seal})
	}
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
		return errors.New("its Setup, Step, View, Describe and Narrate may not be left out")
	case d.HasSecrets() != (d.Secret != nil):
		return errors.New("it needs a Secret if, and only if, a kind of action uses one")
	case d.Secret != nil && !d.Secret.isComplete():
		return errors.New("its Secret needs a Parse and a Step")
	case d.Secret != nil && d.Secret.hasChange() != d.HasChangingSecrets():
		return errors.New("its Secret needs a Change if, and only if, a kind of action changes it or draws")
	}
	return d.Outline.check()
}
