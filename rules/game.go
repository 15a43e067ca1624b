package rules

import (
	"math/rand/v2"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/internal/engine"
)

// A Game is what [Define] returns. Programs hand it to the engine, and may read its
// outline.
type Game struct {
	Outline
	engineHandle
	pins atomic.Pointer[Pins]
}

// engineHandle is how package game reaches the definition, which authors do not see.
type engineHandle = engine.Handle[engineDefinition]

type engineDefinition = engine.Definition[Action, Event, Choice, Picture]

// Normalize checks options as a person typed them, and returns them in the form that
// is signed, with their defaults.
func (g *Game) Normalize(typed jsontext.Value) (jsontext.Value, error) {
	return engine.DefinitionOf(g).Normalize(typed)
}

// FairOptions returns what a competition pins by default, in the form that is
// signed. It fails for a game that has required options and supplies none.
func (g *Game) FairOptions() (jsontext.Value, error) { return engine.DefinitionOf(g).FairOptions() }

// CheckStandard says why a competition without pinned setups refuses legal options.
func (g *Game) CheckStandard(options jsontext.Value) error {
	return engine.DefinitionOf(g).CheckStandard(options)
}

// DescribeStart shows people the first board of a match with these options, which are
// in the form that is signed.
func (g *Game) DescribeStart(options jsontext.Value) (string, error) {
	definition := engine.DefinitionOf(g)
	start, err := definition.Begin(options)
	if err != nil {
		return "", err
	}
	return definition.Describe(start.Board), nil
}

// SecretFields names the fields that a hiding action has for its secret, in a game
// that has secrets.
func (g *Game) SecretFields() []string { return engine.DefinitionOf(g).SecretFields() }

// RandomSecret returns a secret to hide, as a person would type it, or nil if the game supplies none.
func (g *Game) RandomSecret(random *rand.Rand) jsontext.Value {
	if !g.HasSecrets() {
		return nil
	}
	return engine.DefinitionOf(g).RandomSecret(random)
}

// Pins are the digests of the circuits that prove a game's rules, in hex, as
// "keys list --json" gives them in circuit_digest.
//
// Verifiers refuse keys for any other circuit, and compile nothing. Without pins,
// they compile the game to find out which circuits are its own.
type Pins struct {
	Action, Pack []string
	// Step is for the circuit that takes a finished match into a season proof.
	Step []string
}

// Pins returns the game's pins, which are empty if it has none.
func (g *Game) Pins() Pins { return *g.pins.Load() }

// Pin replaces the pins that the game's [Definition] gave it, if any. Call it before
// anything is verified.
func (g *Game) Pin(pins Pins) { g.pins.Store(&pins) }
