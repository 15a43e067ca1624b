// Package game is the top level of a match: its setup, its state, its file, and
// the circuit that proves one action.
//
// To check a match, call [ReadMatch] and [Match.Replay]. To make one, use a
// [Script], a [Simulation] or a [Hotseat]; where players keep their own keys, call
// [Setup.Begin] and then sign and apply actions at each [Position].
//
// Replaying and proving are one function, run natively or compiled. A replay
// therefore yields each action's witness, and accepts just what can be proved. That
// function is in step.go. [Circuit], [Witness], [Position.Pack] and [Summary] hand it
// to package aggregator, and a program that only plays needs none of them.
package game

import (
	"fmt"
	"strings"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/rules"
)

// A Digest stands for a match or a state. As text it is 64 hex digits.
type Digest = action.Digest

// Games is the set of games that a program knows.
type Games []*rules.Game

// Latest returns the highest version of the game with this name.
func (games Games) Latest(name string) (*rules.Game, error) {
	var latest *rules.Game
	for _, g := range games {
		if strings.EqualFold(g.Name, name) && (latest == nil || g.Version > latest.Version) {
			latest = g
		}
	}
	if latest == nil {
		return nil, games.unknown(fmt.Sprintf("%.40q", name))
	}
	return latest, nil
}

// Find returns the game with this name and version.
func (games Games) Find(name string, version int) (*rules.Game, error) {
	for _, g := range games {
		if g.Name == name && g.Version == version {
			return g, nil
		}
	}
	return nil, games.unknown(fmt.Sprintf("%.40q version %d", name, version))
}

func (games Games) unknown(wanted string) error {
	var known []string
	for _, g := range games {
		known = append(known, fmt.Sprintf("%s version %d", g.Name, g.Version))
	}
	return badSetup("there is no game %s here, only %s", wanted, strings.Join(known, ", "))
}

// definitionOf returns the part of a game that only the engine calls.
func definitionOf(g *rules.Game) engine.Definition[rules.Action, rules.Event, rules.Choice, rules.Picture] {
	return engine.DefinitionOf(g)
}

// A Rejection says which rule an action or a setup breaks.
type Rejection struct {
	Action int // its number, from 1, or 0 for the setup
	Code   rules.Code
	Reason string
}

func (r *Rejection) Error() string {
	if r.Action == 0 {
		return fmt.Sprintf("the setup is refused (%s): %s", r.Code, r.Reason)
	}
	return fmt.Sprintf("action %d is illegal (%s): %s", r.Action, r.Code, r.Reason)
}

func badSetup(format string, args ...any) error {
	return &Rejection{Code: rules.BadSetup, Reason: fmt.Sprintf(format, args...)}
}
