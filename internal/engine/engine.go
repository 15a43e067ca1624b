// Package engine is what passes between a game's definition, in package rules, and
// package game, which runs it. It keeps all this out of a game author's sight.
//
// Start with [DefinitionOf], whose result gives the first [Board]. A board's Step
// takes an [Input], and changes a [Progress].
package engine

import (
	"math/rand/v2"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxKinds is the most kinds of action that a game may have. A kind is numbered in
// eight bits, and the last two numbers are for resignation and timeout.
const MaxKinds = 254

// A Definition is a rules.Definition whose options, board and view have their types
// hidden. Its type parameters are the types of the same names in package rules, which
// this package cannot import.
type Definition[Action, Event, Choice, Picture any] interface {
	// Normalize returns options as a person typed them, in the form that is signed.
	Normalize(typed jsontext.Value) (jsontext.Value, error)
	// FairOptions returns what a competition pins by default, in that form too.
	FairOptions() (jsontext.Value, error)
	// CheckStandard says why a competition without pinned setups refuses legal options.
	CheckStandard(options jsontext.Value) error

	// Begin returns the first position of a match with these options.
	Begin(options jsontext.Value) (Start, error)
	// JudgesForfeits reports whether the game has rules for resignations and timeouts.
	JudgesForfeits() bool
	// Blank returns a board of zeros, which gives a circuit its shape.
	Blank() Board
	// Simulate returns options and a player for a match between bots. The player is nil
	// if the game leaves that to its Strategy.
	Simulate(random *rand.Rand, actions int) (jsontext.Value, func(b Board, seat int) Action, error)

	// ParseSecret returns the secret that a person typed.
	ParseSecret(typed jsontext.Value) (Secret, error)
	// RandomSecret returns what a bot hides, as a person would type it, or nil.
	RandomSecret(random *rand.Rand) jsontext.Value
	// SecretFields names the fields that a hiding action has for its secret.
	SecretFields() []string

	// The rest call the author's functions of the same names. Those that draw return
	// nil, and Choices false, if the game has none.
	View(Board) (jsontext.Value, error)
	Describe(Board) string
	DescribeSecret(b Board, seat int, secret Secret) string
	Draw(Board) *Picture
	DrawAction(e Event, before, after Board) *Picture
	DrawSecret(b Board, seat int, secret Secret) *Picture
	Strategy(random *rand.Rand, b Board, seat int, legal []Action) Action
	Narrate(e Event, before, after Board) string
	Choices(b Board, seat int) ([]Choice, bool)
}

// A Start is the first position of a match.
type Start struct {
	Board     Board
	Scores    []int // by seat
	AwaitsAll bool
}

// A Handle holds a game's [Definition]. A rules.Game embeds one, which gains it no
// exported field or method, and yet lets [DefinitionOf] reach the definition.
type Handle[D any] struct {
	definition D
}

// NewHandle returns the handle of a definition.
func NewHandle[D any](definition D) Handle[D] { return Handle[D]{definition} }

func (h *Handle[D]) get() D { return h.definition }

// DefinitionOf returns the [Definition] of a *rules.Game.
func DefinitionOf[D any](game interface{ get() D }) D { return game.get() }
