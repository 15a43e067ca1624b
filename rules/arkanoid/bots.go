package arkanoid

import (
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
		laterActions := actions - played // each of which needs a tick
		next := moves[:min(ticksPerAction, len(moves)-laterActions)]
		moves = moves[len(next):]
		return playAction(next)
	}
}

// planLength returns the moves of a run that takes nearly so many ticks and no more, and whether
// it clears the bricks. It passes the spare time before it starts to aim.
func planLength(random *rand.Rand, b board, ticks int) (longest []int, clears bool) {
	const tries = 20
	ticks = min(ticks, lastTick)
	idleTicks := 0
	for range tries {
		moves, isCleared := plan(random, b, idleTicks, lastTick)
		spare := ticks - len(moves)
		if isCleared && spare >= 0 && len(moves) > len(longest) {
			longest = moves
			clears = true
		}
		isHopeless := idleTicks == 0 && spare < -ticks/2
		if isHopeless || (clears && ticks-len(longest) < ticksPerAction) {
			break
		}
		idleTicks = max(0, idleTicks+spare-ticksPerAction/2)
	}
	if clears {
		return longest, true
	}
	return plan(random, b, ticks, ticks)
}

// plan returns the paddle's moves for up to limit ticks, and whether they clear the bricks.
// For the first idleTicks it sends the ball straight up, which spares the other columns.
func plan(random *rand.Rand, b board, idleTicks, limit int) (moves []int, clears bool) {
	for len(moves) < limit && !b.Run.isOver().Known() {
		speed := 0
		if b.Run.isAboutToLand() && len(moves) >= idleTicks {
			speed = aim(random, b)
		}
		move := b.Run.follow(speed)
		moves = append(moves, move.Known())
		b.Run = b.Run.afterTick(b.Bricks[:], move)
	}
	return moves, b.Run.isCleared().Known()
}

// follow returns the move that puts the paddle under the ball, so that a ball which lands in
// this tick leaves at a sideways speed. Near a wall the paddle may not get that far.
func (r run) follow(speed int) rules.Int {
	ball := r.Ball.X.Add(r.Right).Clamp(ballRadius, fieldSide-ballRadius)
	return ball.Sub(rules.Const(steerStep*speed)).Sub(r.Paddle).Clamp(-paddleSpeed, paddleSpeed)
}

func (r run) isAboutToLand() bool {
	return r.IsFalling.Known() && r.Ball.Y.Known()+fallSpeed > paddleTop-ballRadius
}

// aim tries sideways speeds for a ball that is about to land, until one hits a brick on the way up.
func aim(random *rand.Rand, b board) (speed int) {
	const fastest = 10
	for _, i := range random.Perm(2*fastest + 1) {
		speed = i - fastest
		r := b.Run.afterTick(b.Bricks[:], b.Run.follow(speed))
		for !r.IsFalling.Known() && r.Hits.Equal(b.Run.Hits).Known() {
			r = r.afterTick(b.Bricks[:], rules.Const(0))
		}
		if r.Hits.Greater(b.Run.Hits).Known() {
			break
		}
	}
	return speed
}
