package arkanoid

import (
	"math"
	"math/rand/v2"

	"github.com/turnfold/turnfold/rules"
)

// strategy never misses, and sends the ball at a brick each time that it lands.
func strategy(random *rand.Rand, b *board, _ int, _ []rules.Action) rules.Action {
	if !b.Run.HasBegun.Known() {
		return startAction()
	}
	moves, _ := plan(random, *b, 0, ticksPerAction)
	return playAction(moves)
}

// bots play by the strategy. Asked for a length, they fill each action with ticks, and
// time the run so that its last action clears the bricks. If it cannot, they resign there.
func bots(random *rand.Rand, actions int) (Options, rules.Bot[board]) {
	if actions == 0 {
		return Options{}, nil
	}
	played := 0
	var moves []int
	var clears bool
	return Options{}, func(b *board, _ int) rules.Action {
		played++
		switch {
		case played == 1 && actions > 1:
			return startAction()
		case played == 2:
			moves, clears = planLength(random, *b, (actions-1)*ticksPerAction)
		}
		if played == actions && !clears {
			return rules.Action{Kind: "resign"}
		}
		next := moves[:min(ticksPerAction, len(moves))]
		moves = moves[len(next):]
		return playAction(next)
	}
}

// planLength returns the moves of a run that ends in the last action of so many ticks, and
// whether it clears the bricks. It passes the spare time before it starts to aim.
func planLength(random *rand.Rand, b board, ticks int) (moves []int, clears bool) {
	const tries = 40
	ticks = min(ticks, lastTick)
	idleTicks := 0
	for range tries {
		moves, clears = plan(random, b, idleTicks, lastTick)
		spare := ticks - len(moves)
		switch {
		case clears && 0 <= spare && spare < ticksPerAction:
			return moves, true
		case idleTicks == 0 && spare < -ticks/2:
			return moves, false // no luck will make up for so much
		}
		idleTicks = max(0, idleTicks+spare-ticksPerAction/2)
	}
	return plan(random, b, ticks, ticks)
}

// plan returns the paddle's moves for up to limit ticks, and whether they clear the bricks.
// For the first idleTicks it sends the ball straight up, which spares the other columns.
func plan(random *rand.Rand, b board, idleTicks, limit int) (moves []int, clears bool) {
	for len(moves) < limit && !b.Run.isOver().Known() {
		ball := b.Run.Ball.X.Add(b.Run.Right).Clamp(ballRadius, fieldSide-ballRadius).Known()
		target := ball
		if b.Run.isAboutToLand() && len(moves) >= idleTicks {
			target -= steerStep * aim(random, &b, ball)
		}
		move := min(max(target-b.Run.Paddle.Known(), -paddleSpeed), paddleSpeed)
		moves = append(moves, move)
		b.Run = b.Run.afterTick(b.Bricks[:], rules.Const(move))
	}
	return moves, b.Run.isCleared().Known()
}

func (r run) isAboutToLand() bool {
	return r.IsFalling.Known() && r.Ball.Y.Known()+fallSpeed > paddleTop-ballRadius
}

// aim returns the sideways speed that takes a ball from x on the paddle to a standing brick.
// Now and then it shoots at random, since from some places no straight line reaches a brick.
func aim(random *rand.Rand, b *board, x int) int {
	const fastest, wildOdds = 10, 8
	var standing []BrickView
	for _, brick := range view(b).Bricks {
		if brick.Strength > 0 {
			standing = append(standing, brick)
		}
	}
	brick := standing[random.IntN(len(standing))]
	flightTicks := float64(paddleTop-brick.Y-brickHeight) / fallSpeed
	target := brick.X - brickWidth/2 + random.IntN(brickWidth)
	speed := int(math.Round(float64(target-x) / flightTicks))
	if random.IntN(wildOdds) == 0 {
		speed = random.IntN(2*fastest+1) - fastest
	}
	return min(max(speed, -fastest), fastest)
}
