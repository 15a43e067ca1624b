// Package arena is a skirmish game for two, after Mina Arena.
//
// Each turn a player moves, shoots and fights with their pieces, in that order.
// Hand [Game] to the engine. This file is the rule book; docs/games.md has the
// same rules in prose.
package arena

import "github.com/turnfold/turnfold/rules"

// Game is Arena.
var Game = rules.Define(rules.Definition[Options, board, View]{
	Outline: rules.Outline{
		Name: "arena", About: about, Version: 1, Seats: seats, Dice: 3, PackSize: 52,
		Phases: []string{"movement", "shooting", "melee"},
		Params: []rules.Param{
			{Name: "piece", Bits: 8}, {Name: "x", Bits: 16}, {Name: "y", Bits: 16}, {Name: "target", Bits: 8},
		},
		Kinds: []rules.Kind{
			{Name: "move", Phase: "movement", Params: pieceAndCell, EndsTurn: rules.Optional},
			{Name: "ranged", Phase: "shooting", Params: pieceAndTarget, EndsTurn: rules.Optional, Rolls: true},
			{Name: "melee", Phase: "melee", Params: pieceAndTarget, EndsTurn: rules.Optional, Rolls: true},
			{Name: "pass", EndsTurn: rules.Always},
		},
	},
	Setup: setUp, Step: step, View: view, Describe: describe, Narrate: narrate, Choices: choices, Bots: bots,
	Draw: draw, DrawAction: drawAction, Strategy: strategy, Fair: fair, Standard: standard, Pins: pins,
})

var (
	pieceAndCell   = []string{"piece", "x", "y"}
	pieceAndTarget = []string{"piece", "target"}
)

// The rules that an action of Arena can break.
const (
	NoSuchPiece    rules.Code = "no_such_piece"
	NotYourPiece   rules.Code = "not_your_piece"
	PieceDead      rules.Code = "piece_dead"
	AlreadyActed   rules.Code = "already_acted"
	OutOfRange     rules.Code = "out_of_range"
	OutOfBounds    rules.Code = "out_of_bounds"
	Occupied       rules.Code = "occupied"
	FriendlyTarget rules.Code = "friendly_target"
	TargetDead     rules.Code = "target_dead"
)

const (
	seats      = 2
	maxPieces  = 32
	maxSide    = 1024
	meleeReach = 50
)

// The dice of an attack.
const (
	hitDie = iota
	woundDie
	saveDie
)

// A seat's score is the total health of its pieces.
type board struct {
	Pieces rules.Table[piece] `rows:"32"`
	Arena  field
}

// A piece is 63 bits, so four share a leaf of the tree.
type piece struct {
	Seat            rules.Int `bits:"1"`
	Health          rules.Int `bits:"8"`
	Movement, Range rules.Int `bits:"11"`
	Ranged, Melee   weapon
	Save            rules.Int `bits:"3"`

	Unit       string `bits:"-"`
	FullHealth int    `bits:"-"`
}

type weapon struct {
	Hit, Wound rules.Int `bits:"3"`
	Damage     rules.Int `bits:"8"`
}

// A field lists where each piece stands. A leaf for every cell would cost ten
// times as much.
type field struct {
	Spots         [maxPieces]spot
	Width, Length rules.Int `bits:"11"`
	MaxTurns      rules.Int `bits:"16"`
}

type spot struct {
	X, Y  rules.Int  `bits:"10"`
	Held  rules.Bool // a piece has this id
	Acted rules.Bool // in this phase
}

func step(s rules.Step, b *board) {
	newPhase := s.When(s.BeginsPhase())
	for i := range b.Arena.Spots {
		rules.Set(newPhase, &b.Arena.Spots[i].Acted, rules.Truth(false))
	}
	act(s.When(s.Is("move", "ranged", "melee")), b)
	s.When(s.Turns().Equal(b.Arena.MaxTurns)).EndBecause("the turns ran out, and total health decides")
}

func act(s rules.Step, b *board) {
	cursor := rules.Pick(b.Arena.Spots[:], s.Param("piece"))
	here := cursor.Get()
	s.Require(here.Held, NoSuchPiece, "there is no such piece")
	actor := b.Pieces.Get(s, s.Param("piece"))
	s.Require(actor.Seat.Equal(s.Seat()), NotYourPiece, "the piece is the opponent's")
	s.Require(actor.lives(), PieceDead, "the piece is dead")
	s.Require(here.Acted.Not(), AlreadyActed, "the piece has already acted in this phase")

	attack(s.When(s.Is("ranged", "melee")), b, actor, here)
	move(s.When(s.Is("move")), &b.Arena, actor, &here)
	here.Acted = rules.Truth(true)
	cursor.Set(s, here)
}

func move(s rules.Step, f *field, mover piece, here *spot) {
	there := spot{X: s.Param("x"), Y: s.Param("y"), Held: rules.Truth(true)}
	s.Require(there.X.Less(f.Width).And(there.Y.Less(f.Length)), OutOfBounds, "the move leaves the field")
	s.Require(here.reaches(there, mover.Movement), OutOfRange, "the move is longer than the piece's movement")

	// Dead pieces keep their cells, and a piece may stay in its own.
	var taken []rules.Int
	for _, other := range f.Spots {
		taken = append(taken, other.cell())
	}
	leaves := s.When(here.cell().Equal(there.cell()).Not())
	leaves.Require(there.cell().In(taken...).Not(), Occupied, "another piece holds that cell")
	rules.Set(s, here, there)
}

func attack(s rules.Step, b *board, attacker piece, here spot) {
	weapon := rules.If(s.Is("ranged"), attacker.Ranged, attacker.Melee)
	reach := rules.If(s.Is("ranged"), attacker.Range, rules.Const(meleeReach))

	there := rules.Pick(b.Arena.Spots[:], s.Param("target")).Get()
	s.Require(there.Held, NoSuchPiece, "there is no such target")
	b.Pieces.Update(s, s.Param("target"), func(target *piece) {
		s.Require(target.Seat.Equal(s.Seat()).Not(), FriendlyTarget, "the target is the player's own")
		s.Require(target.lives(), TargetDead, "the target is dead")
		s.Require(here.reaches(there, reach), OutOfRange, "the target is out of reach")

		hits := s.Die(hitDie).AtLeast(weapon.Hit)
		wounds := s.Die(woundDie).AtLeast(weapon.Wound)
		failsToSave := s.Die(saveDie).Less(target.Save)
		damage := rules.If(rules.All(hits, wounds, failsToSave), weapon.Damage, rules.Const(0))
		s.Report("damage", damage)

		loss := damage.Min(target.Health)
		target.Health = target.Health.Sub(loss)
		total := s.Score(target.Seat).Sub(loss)
		s.SetScore(target.Seat, total)
		s.When(total.Is(0)).EndBecause("the loser has no living piece")
	})
}

func (p piece) lives() rules.Bool { return p.Health.Is(0).Not() }

// reaches compares the Euclidean distance, rounded down, without taking a root.
func (p spot) reaches(q spot, reach rules.Int) rules.Bool {
	dx := p.X.Sub(q.X)
	dy := p.Y.Sub(q.Y)
	limit := reach.Add(rules.Const(1))
	return dx.Mul(dx).Add(dy.Mul(dy)).Less(limit.Mul(limit))
}

// cell numbers a spot inside the field, and gives 0 for an id that no piece has.
func (p spot) cell() rules.Int {
	return p.Held.Int().Add(p.X.Mul(rules.Const(2))).Add(p.Y.Mul(rules.Const(2 * maxSide)))
}
