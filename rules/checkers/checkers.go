// Package checkers is English draughts, for two.
//
// The dark squares are numbered 1 to 32 from the top left. Seat 0 starts at the top, and
// moves first. Each jump is an action of its own, and the rules end the turn. Hand [Game]
// to the engine. This file is the rule book; docs/games.md has the same rules in prose.
package checkers

import "github.com/turnfold/turnfold/rules"

// Game is Checkers.
var Game = rules.Define(rules.Definition[Options, board, View]{
	Outline: rules.Outline{
		Name: "checkers", About: about, Version: 1, Seats: seats, PackSize: 69,
		Phases: []string{"move"},
		Params: []rules.Param{{Name: "from", Bits: 6}, {Name: "to", Bits: 6}},
		Kinds:  []rules.Kind{{Name: "move", Phase: "move", Params: []string{"from", "to"}}},
	},
	Setup: setUp, Step: step, View: view, Describe: describe, Narrate: narrate, Choices: choices,
	Draw: draw, DrawAction: drawAction, Strategy: strategy, Pins: pins,
})

// The rules that an action of Checkers can break.
const (
	NotYourPiece rules.Code = "not_your_piece"
	Occupied     rules.Code = "occupied"
	BadMove      rules.Code = "bad_move"
	MustJump     rules.Code = "must_jump"
	MustContinue rules.Code = "must_continue"
)

const (
	seats           = 2
	quietTurnsLimit = 80
)

// A seat's score is 1 if it has won, and otherwise 0.
type board struct {
	Squares squares
	// Jumper is the square of a piece that is part way through its jumps, or 0.
	Jumper rules.Int `bits:"6"`
	// QuietTurns counts the turns in a row with no jump and no man moved.
	QuietTurns rules.Int `bits:"7"`
}

// squares are indexed by their numbers, so the first is always empty.
type squares [lastSquare + 1]piece

// The zero piece is an empty square.
type piece struct {
	Exists, IsWhite, IsKing rules.Bool // seat 1 is white

	// Home is the square that it started on, by which pictures know it.
	Home int `bits:"-"`
}

func step(s rules.Step, b *board) {
	me := s.Seat()
	opponent := rules.Const(1).Sub(me)
	from := s.Param("from")
	to := s.Param("to")

	mover := b.Squares.at(from)
	s.Require(mover.belongsTo(me), NotYourPiece, "the player has no piece on that square")
	s.Require(b.Squares.at(to).Exists.Not(), Occupied, "the square to move to is not empty")

	steps, jumps := b.Squares.movesOf(me)
	isJump := jumps.include(from, to)
	s.Require(isJump.Or(steps.include(from, to)), BadMove, "the piece can neither step nor jump to that square")
	isMidway := b.Jumper.Is(0).Not()
	s.When(isMidway).Require(from.Equal(b.Jumper).And(isJump), MustContinue, "the piece that has jumped must go on")
	s.When(jumps.exist()).Require(isJump, MustJump, "a player who can jump must")

	// A man never moves back to its own first row, so either end of the board crowns it.
	isQuiet := mover.IsKing.And(isJump.Not())
	isCrowned := mover.IsKing.Not().And(isEndRow(to))
	mover.IsKing = mover.IsKing.Or(isCrowned)
	rules.Set(s, &b.Squares, b.Squares.afterMove(mover, from, to))

	_, furtherJumps := b.Squares.movesOf(me)
	goesOn := rules.All(isJump, isCrowned.Not(), furtherJumps.startAt(to))
	rules.Set(s, &b.Jumper, rules.If(goesOn, to, rules.Const(0)))
	rules.Set(s, &b.QuietTurns, rules.If(isQuiet, b.QuietTurns.Add(rules.Const(1)), rules.Const(0)))
	endTurn(s.When(goesOn.Not()), b, me, opponent)
}

func endTurn(s rules.Step, b *board, me, opponent rules.Int) {
	s.EndTurn()
	canMove := b.Squares.canMove(opponent)

	wins := s.When(canMove.Not())
	wins.SetScore(me, rules.Const(1))
	wins.EndBecause("the loser has no move left")

	draws := s.When(canMove.And(b.QuietTurns.Is(quietTurnsLimit)))
	draws.EndBecause("80 turns passed with no jump and no man moved")
}

// movesOf returns every step and jump of the board, and says which are open to a seat.
// It does not ask whether a jump is forced.
func (q *squares) movesOf(seat rules.Int) (steps, jumps moves) {
	isWhite := seat.Is(1)
	var isEnemy, mayGoUp, mayGoDown [len(q)]rules.Bool
	for n, p := range q {
		isOwn := p.belongsTo(seat)
		isEnemy[n] = p.Exists.And(isOwn.Not())
		mayGoUp[n] = isOwn.And(p.IsKing.Or(isWhite))
		mayGoDown[n] = isOwn.And(p.IsKing.Or(isWhite.Not()))
	}
	for _, p := range paths {
		mayGo := mayGoDown[p.from]
		if p.to < p.from {
			mayGo = mayGoUp[p.from]
		}
		isOpen := mayGo.And(q[p.to].Exists.Not())
		if p.isJump() {
			jumps = append(jumps, move{p, isOpen.And(isEnemy[p.over])})
		} else {
			steps = append(steps, move{p, isOpen})
		}
	}
	return steps, jumps
}

func (q *squares) canMove(seat rules.Int) rules.Bool {
	steps, jumps := q.movesOf(seat)
	return steps.exist().Or(jumps.exist())
}

// afterMove returns the squares with the mover on to, and without any piece that it jumped.
func (q *squares) afterMove(mover piece, from, to rules.Int) squares {
	taken := jumpedSquare(from, to)
	var after squares
	for n := 1; n <= lastSquare; n++ {
		isVacated := from.Is(n).Or(taken.Is(n))
		after[n] = rules.If(to.Is(n), mover, rules.If(isVacated, piece{}, q[n]))
	}
	return after
}

// at returns the piece on a square. There is none on a number that is no square.
func (q *squares) at(square rules.Int) (found piece) {
	for n, p := range q {
		found = rules.If(square.Is(n), p, found)
	}
	return found
}

func (p piece) belongsTo(seat rules.Int) rules.Bool {
	return p.Exists.And(rules.If(seat.Is(1), p.IsWhite, p.IsWhite.Not()))
}

// A move is a path, and whether a seat can take it.
type move struct {
	path
	isOpen rules.Bool
}

type moves []move

// exist reports whether any of the moves is open.
func (list moves) exist() rules.Bool {
	var open []rules.Bool
	for _, m := range list {
		open = append(open, m.isOpen)
	}
	return rules.Any(open...)
}

// include reports whether one of the open moves goes from one square to the other.
func (list moves) include(from, to rules.Int) rules.Bool {
	return list.haveOpen(pathNumber(from, to), path.number)
}

// startAt reports whether one of the open moves starts on a square.
func (list moves) startAt(square rules.Int) rules.Bool {
	return list.haveOpen(square, func(p path) rules.Int { return rules.Const(p.from) })
}

// haveOpen reports whether n is the key of an open move. A closed move has −1 in place
// of its key, which no parameter can equal.
func (list moves) haveOpen(n rules.Int, key func(path) rules.Int) rules.Bool {
	var keys []rules.Int
	for _, m := range list {
		keys = append(keys, rules.If(m.isOpen, key(m.path), rules.Const(-1)))
	}
	return n.In(keys...)
}
