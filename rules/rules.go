// Package rules is what a game is written against.
//
// Start with [Define]. A game declares its phases and kinds of action as data,
// keeps its own state in a board, and has one step function. The engine runs that
// function natively to play and replay, and compiles the same function into the
// circuit that proves each action.
//
// A circuit cannot branch, so a step function computes with [Int] and [Bool] in
// place of int and bool, and with [Step.When] in place of if. The engine itself
// sees to signatures, whose turn it is, the order of phases, dice, resignation
// and timeouts. Here phases lie inside turns, as they do in Mina Arena.
//
// Read [Definition] and [Step] next, then [Table] if the board has a long list, and
// [Secret] if players hide something. Package rulestest tests a game, and
// docs/writing-a-game.md is the tutorial.
package rules

import (
	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
)

type (
	// A Code names a rule for programs, such as "out_of_range".
	Code = arith.Code

	// An Action is a player's decision.
	Action = action.Action

	// A PublicKey names a player, or the author of an open action.
	PublicKey = action.PublicKey

	// A Digest is a hash, such as the root of a [Table].
	Digest = action.Digest
)

// The codes that all games share.
const (
	BadSetup     Code = "bad_setup"
	BadAction         = arith.BadAction
	BadSignature      = gadget.BadSignature
	WrongTurn    Code = "wrong_turn"
	WrongPhase   Code = "wrong_phase"
	GameOver     Code = "game_over"
	// WrongSecret is for a player whose secret is not the one that they hid, and
	// BadProof is what others see of any secret action that does not hold.
	WrongSecret Code = "wrong_secret"
	BadProof    Code = "bad_proof"
	// WrongSeal is for a simultaneous move that is not the one that its seat sealed.
	WrongSeal Code = "wrong_seal"
)
