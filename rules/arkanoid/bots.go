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
	bot := &timedBot{random: random, actionsLeft: actions}
	return Options{}, bot.next
}

// A timedBot plays a run of a given number of actions.
type timedBot struct {
	random      *rand.Rand
	actionsLeft int
	// moves are the planned ticks that are still to be played, and clears says whether they clear the bricks.
	moves  []int
	clears bool
}

func (bot *timedBot) next(b *board, _ int) rules.Action {
	hasJustBegun := b.Run.HasBegun.Known() && b.Run.Ticks.Known() == 0
	if hasJustBegun {
		bot.moves, bot.clears = planLength(bot.random, *b, bot.actionsLeft*ticksPerAction)
	}
	bot.actionsLeft--
	switch {
	case bot.actionsLeft == 0 && !bot.clears:
		return rules.Action{Kind: "resign"}
	case !b.Run.HasBegun.Known():
		return startAction()
	}
	// Each later action needs a tick.
	ticks := min(ticksPerAction, len(bot.moves)-bot.actionsLeft)
	played := bot.moves[:ticks]
	bot.moves = bot.moves[ticks:]
	return playAction(played)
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
		isFarTooShort := idleTicks == 0 && spare < -ticks/2
		fillsEveryAction := clears && ticks-len(longest) < ticksPerAction
		if isFarTooShort || fillsEveryAction {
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
