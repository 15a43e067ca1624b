package checkers

import (
	"math"
	"math/rand/v2"

	"github.com/turnfold/turnfold/rules"
)

// strategy looks one move ahead, and picks at random among the moves of most merit.
func strategy(random *rand.Rand, b *board, seat int, legal []rules.Action) rules.Action {
	var best rules.Action
	most := math.MinInt
	for _, i := range random.Perm(len(legal)) {
		if m := merit(&b.Squares, seat, pathOf(legal[i])); m > most {
			best = legal[i]
			most = m
		}
	}
	return best
}

// What a move is worth for each thing that it leads to.
const (
	furtherJumpMerit = 4
	exposureMerit    = -3
	crownMerit       = 2
	threatMerit      = 1
)

func merit(q *squares, seat int, p path) int {
	mover := q[p.from]
	to := rules.Const(p.to)
	after := q.afterMove(mover, rules.Const(p.from), to)
	_, ownJumps := after.movesOf(rules.Const(seat))
	if p.isJump() && ownJumps.startAt(to).Known() {
		return furtherJumpMerit
	}
	_, enemyJumps := after.movesOf(rules.Const(1 - seat))
	isCrowned := mover.IsKing.Not().And(isEndRow(to))
	return exposureMerit*enemyJumps.exist().Int().Known() +
		crownMerit*isCrowned.Int().Known() +
		threatMerit*ownJumps.exist().Int().Known()
}
