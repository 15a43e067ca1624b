package engine

import "github.com/turnfold/turnfold/internal/arith"

// A Board is a game's own state, with its type hidden. It never changes.
type Board interface {
	// Open takes the board as advice, which the caller must check against a root. Of
	// each table it takes the nodes that lie up to tableLevels below the table's root.
	Open(s arith.Scope, tableLevels int) Board
	// Pack returns the board as field elements.
	Pack(s arith.Scope) PackedBoard
	// RootOf returns the root of any packed board that has this one's shape.
	RootOf(packed PackedBoard) arith.Value
	// Step runs the game's step function, which may change progress.
	Step(s arith.Scope, in Input, progress *Progress) Board
	// StepSecret takes a secret as advice, and runs the game's secret step.
	StepSecret(s arith.Scope, in Input, scores []arith.Int, secret Secret) SecretResult
}

// A PackedBoard has the field elements of each field of a board.
type PackedBoard [][]arith.Value

// Input is what the engine tells a step function of an action.
type Input struct {
	Seat arith.Int
	// Is reports whether the action is of any of these kinds.
	Is func(kinds ...string) arith.Bool
	// Params has every parameter of the game, in the order that they are declared.
	Params                []arith.Sized
	Dice                  []arith.Int
	BeginsPhase, EndsTurn arith.Bool
	Turns                 arith.Int
}

// Progress is the part of a match's state that a step function can change.
type Progress struct {
	Scores          []arith.Int
	Player, Awaited arith.Int
	Ended           arith.Bool
	Reports         map[string]int
}

// A Secret is what a seat has hidden: a [Held] of its game's type, or nil for zeros.
type Secret interface{ secret() }

// Held is a [Secret] of a known type.
type Held[Record any] struct{ Record Record }

func (Held[Record]) secret() {}

// A SecretResult is what a game's secret step gives.
type SecretResult struct {
	// Packed is the secret as field elements.
	Packed []arith.Value
	// Disclosed has the value that it gives each of the game's parameters, or 0.
	Disclosed []arith.Int
}
