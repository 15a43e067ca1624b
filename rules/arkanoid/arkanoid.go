// Package arkanoid is a game of bat and ball for one, after ZkNoid's.
//
// A roll with the referee lays out ten bricks. The run is then the paddle's move at each
// tick, and one action holds many ticks. The sooner the bricks are cleared, the higher the
// score. Hand [Game] to the engine. This file is the rule book; docs/games.md has the same
// rules in prose.
package arkanoid

import "github.com/turnfold/turnfold/rules"

// Game is Arkanoid.
var Game = rules.Define(rules.Definition[Options, board, View]{
	Outline: rules.Outline{
		Name: "arkanoid", About: about, Version: 1, Seats: 1, PackSize: 9,
		Phases: []string{"start", "play"},
		Params: []rules.Param{{Name: "ticks", Bits: 9, Signed: true, Length: ticksPerAction, MayBeShorter: true}},
		Kinds: []rules.Kind{
			{Name: "start", Phase: "start", Rolls: true, Rare: true},
			{Name: "play", Phase: "play", Params: []string{"ticks"}},
		},
	},
	Setup: setUp, Step: step, View: view, Describe: describe, Narrate: narrate, Choices: choices,
	Draw: draw, DrawAction: drawAction, Bots: bots, Strategy: strategy, Pins: pins,
})

// TooFast is the code for a tick that moves the paddle too far.
const TooFast rules.Code = "too_fast"

// Lengths are in the field's own units, from its top left, and speeds are per tick.
const (
	fieldSide = 720

	paddleWidth = 130
	paddleTop   = 690
	paddleSpeed = 130

	// The ball is a square, which reaches this far from its centre.
	ballRadius = 10
	fallSpeed  = 10
	serveSpeed = 3
	// The ball leaves the paddle with one unit of sideways speed for each steerStep that it
	// lands from the middle, which is at most 11.
	steerStep = 7

	// Each brick has a square cell of a grid, and lies up to jitter from the middle of it.
	// That leaves 21 around it: the ball's radius and its greatest speed. So in one tick the
	// ball can touch only the brick of the cell in which it begins.
	rows, columns = 2, 5
	cellSide      = fieldSide / columns
	jitter        = 16
	brickWidth    = 70
	brickHeight   = 40
	maxStrength   = 3
)

// A run that clears the bricks scores firstScore less its ticks, which is at least 99. Any
// other has a point for each hit, which is less than 30.
const (
	firstScore     = 99_999
	lastTick       = 99_900
	ticksPerAction = 60
)

// Options is empty: there is nothing to agree.
type Options struct{}

type board struct {
	// Bricks are the centres of the bricks, along each row in turn.
	Bricks [rows * columns]point
	Run    run
}

type point struct {
	X, Y rules.Int `bits:"10"`
}

// A run is all that a tick changes.
type run struct {
	Ball      point
	Right     rules.Int                 `bits:"5,signed"` // the ball's sideways speed
	IsFalling rules.Bool                // or else it rises
	Paddle    rules.Int                 `bits:"10"` // its middle
	Strengths [rows * columns]rules.Int `bits:"2"`  // the hits that each brick still needs
	Hits      rules.Int                 `bits:"5"`
	Ticks     rules.Int                 `bits:"17"`
	HasBegun  rules.Bool
	HasMissed rules.Bool
}

func setUp(_ *Options, start *rules.Start[board]) error {
	start.Board.Run = run{
		Ball:   point{X: rules.Const(fieldSide / 2), Y: rules.Const(paddleTop - ballRadius)},
		Right:  rules.Const(serveSpeed),
		Paddle: rules.Const(fieldSide / 2),
	}
	return nil
}

func step(s rules.Step, b *board) {
	layOut(s.When(s.Is("start")), b)

	plays := s.When(s.Is("play"))
	plays.Require(b.Run.HasBegun, rules.WrongPhase, "the run has not been started")
	play(plays, b)
}

// layOut places the bricks by the roll, which the player makes with the referee.
func layOut(s rules.Step, b *board) {
	s.Require(b.Run.HasBegun.Not(), rules.WrongPhase, "the run has already been started")
	rules.Set(s, &b.Run.HasBegun, rules.Truth(true))

	const shifts = 2*jitter + 1
	for i := range b.Bricks {
		roll := s.Random(rules.Const(shifts * shifts * maxStrength))
		roll, right := roll.DivMod(rules.Const(shifts))
		extraHits, down := roll.DivMod(rules.Const(shifts))
		x, y := middleOf(i)
		centre := point{X: right.Add(rules.Const(x - jitter)), Y: down.Add(rules.Const(y - jitter))}
		rules.Set(s, &b.Bricks[i], centre)
		rules.Set(s, &b.Run.Strengths[i], extraHits.Add(rules.Const(1)))
	}
}

// play runs an action's ticks. Those after the end of the run count for nothing.
func play(s rules.Step, b *board) {
	r := b.Run
	s.Each("ticks", func(s rules.Step, move rules.Int) {
		s.Require(move.Abs().AtMost(rules.Const(paddleSpeed)), TooFast, "the paddle moves at most 130 in a tick")
		rules.Set(s.When(r.isOver().Not()), &r, r.afterTick(b.Bricks[:], move))
	})
	s.Require(r.Ticks.Greater(b.Run.Ticks), rules.BadAction, "the action has no tick")
	rules.Set(s, &b.Run, r)

	isCleared := r.isCleared()
	s.SetScore(s.Seat(), rules.If(isCleared, rules.Const(firstScore).Sub(r.Ticks), r.Hits))
	s.When(r.isOver()).EndTurn()
	s.When(isCleared).EndBecause("every brick is broken")
	s.When(r.HasMissed).EndBecause("the paddle missed the ball")
	s.When(rules.All(r.Ticks.Is(lastTick), isCleared.Not(), r.HasMissed.Not())).EndBecause("time ran out")
}

func (r run) isOver() rules.Bool { return rules.Any(r.isCleared(), r.HasMissed, r.Ticks.Is(lastTick)) }

func (r run) isCleared() rules.Bool { return r.hitsNeeded().Is(0) }

func (r run) hitsNeeded() (hits rules.Int) {
	for _, strength := range r.Strengths {
		hits = hits.Add(strength)
	}
	return hits
}

// afterTick moves the paddle, then the ball sideways, and then the ball up or down. In each
// of its two moves, the ball stops against anything in its way, and turns round.
func (r run) afterTick(bricks []point, move rules.Int) run {
	r.Ticks = r.Ticks.Add(rules.Const(1))
	r.Paddle = r.Paddle.Add(move).Clamp(paddleWidth/2, fieldSide-paddleWidth/2)

	cell := r.Ball.cell()
	brick := rules.Pick(bricks, cell).Get()
	stands := rules.Pick(r.Strengths[:], cell).Get().Is(0).Not()

	// The ball is slower than a brick is thick, so one that would cross it would end in it.
	const reachX, reachY = brickWidth/2 + ballRadius, brickHeight/2 + ballRadius
	freeX := r.Ball.X.Add(r.Right)
	hitsSide := rules.All(stands, isNear(freeX, brick.X, reachX), isNear(r.Ball.Y, brick.Y, reachY))
	sideFace := faceOf(brick.X, reachX, r.Right.Greater(rules.Const(0)))
	x := rules.If(hitsSide, sideFace, freeX).Clamp(ballRadius, fieldSide-ballRadius)
	r.Right = rules.If(x.Equal(freeX), r.Right, r.Right.Neg())

	freeY := r.Ball.Y.Add(rules.If(r.IsFalling, rules.Const(fallSpeed), rules.Const(-fallSpeed)))
	hitsFlat := rules.All(stands, isNear(x, brick.X, reachX), isNear(freeY, brick.Y, reachY))
	flatFace := faceOf(brick.Y, reachY, r.IsFalling)
	y := rules.If(hitsFlat, flatFace, freeY).Clamp(ballRadius, paddleTop-ballRadius)
	isStopped := y.Equal(freeY).Not()
	lands := rules.All(isStopped, r.IsFalling, hitsFlat.Not())
	r.IsFalling = rules.If(isStopped, r.IsFalling.Not(), r.IsFalling)
	r.Ball = point{X: x, Y: y}

	isCaught := isNear(x, r.Paddle, paddleWidth/2+ballRadius)
	r.Right = rules.If(lands.And(isCaught), steer(x.Sub(r.Paddle)), r.Right)
	r.HasMissed = lands.And(isCaught.Not())

	hits := hitsSide.Or(hitsFlat)
	r.Hits = r.Hits.Add(hits.Int())
	for i, strength := range r.Strengths {
		r.Strengths[i] = strength.Sub(hits.And(cell.Is(i)).Int())
	}
	return r
}

// middleOf returns the middle of a cell of the grid.
func middleOf(cell int) (x, y int) {
	return cell%columns*cellSide + cellSide/2, cell/columns*cellSide + cellSide/2
}

// cell numbers the cell of the grid that a point is in, or is under.
func (p point) cell() rules.Int {
	row := p.Y.AtLeast(rules.Const(cellSide)).Int()
	column := p.X.Div(rules.Const(cellSide))
	return row.Mul(rules.Const(columns)).Add(column)
}

// isNear reports whether two centres are less than reach apart. Things that only touch are not.
func isNear(a, b rules.Int, reach int) rules.Bool { return a.Sub(b).Abs().Less(rules.Const(reach)) }

// faceOf returns where the ball's centre is when it touches a brick, from before it or after.
func faceOf(centre rules.Int, reach int, isBefore rules.Bool) rules.Int {
	return centre.Add(rules.If(isBefore, rules.Const(-reach), rules.Const(reach)))
}

// steer returns the sideways speed of a ball that lands so far right of the paddle's middle.
func steer(offset rules.Int) rules.Int {
	return offset.Add(rules.Const(steerStep / 2)).Div(rules.Const(steerStep))
}
