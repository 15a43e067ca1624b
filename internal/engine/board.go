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
	// StepSecret takes a secret as advice, and runs the game's secret step and any change.
	StepSecret(s arith.Scope, in Input, scores []arith.Int, secret Secret) SecretResult
}

// A PackedBoard has the field elements of each field of a board.
type PackedBoard [][]arith.Value

// Input is what the engine tells a step function of an action.
type Input struct {
	Seat arith.Int
	// Is reports whether the action is of any of these kinds.
	Is func(kinds ...string) arith.Bool
	// SkipsRare holds in the steps of a pack that take no rare kind of action.
	SkipsRare bool
	// Params has every parameter of the game, in the order that they are declared.
	Params []Param
	// Author is the x of the key that signed an open action, and OpenID is the hash of that
	// key, its serial number, the kind and the parameters. Both are 0 for other actions.
	Author, OpenID arith.Value

	Dice   []arith.Int
	Random Random

	BeginsPhase, EndsTurn, BeforeTurns arith.Bool
	Turns                              arith.Int
	// NextPlayer is the seat after the turn's own.
	NextPlayer arith.Int
	// IsOut is by seat, and empty in a game without elimination.
	IsOut []arith.Bool

	// IsInRound holds if the action comes in a round of simultaneous moves. Unrevealed says, by seat,
	// whether the round still lacks its move after this action.
	IsInRound  arith.Bool
	Unrevealed []arith.Bool

	// Changes holds if the action changes its seat's secret.
	Changes arith.Bool
	// Forfeit is enabled for a resignation or a timeout, in a game that has rules for those.
	Forfeit arith.Scope
}

// A Param is the value of a parameter.
type Param struct {
	// Numbers has one number, or every item of a list, with zeros past its end.
	Numbers []arith.Int
	// IsGiven says for each item of a list whether the action has it.
	IsGiven []arith.Bool
}

// Progress is the part of a match's state that a step function can change.
type Progress struct {
	Scores          []arith.Int
	Player, Awaited arith.Int
	IsOut           []arith.Bool
	// EndedTurn holds if the rules ended a turn that the action itself did not end.
	Ended, EndedTurn, AwaitsAll arith.Bool

	// These are known only in a native run.
	Reports map[string]int
	Reason  string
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
	// Changed is the secret after the action, in a game whose secrets change.
	Changed       Secret
	ChangedPacked []arith.Value
	// Disclosed has the value that it gives each of the game's parameters, or 0.
	Disclosed []arith.Int
}
