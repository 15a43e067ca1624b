package arena

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/turnfold/turnfold/rules"
)

// strategy plays one seat of any match. It brings up each piece that has no enemy in reach,
// then makes every attack that it can, each at the weakest target, and then passes.
func strategy(random *rand.Rand, b *board, seat int, legal []rules.Action) rules.Action {
	t := turnPlan{random: random, state: b, pieces: b.pieces(), seat: seat}
	for _, a := range ofKind(legal, "move") {
		mover := b.piece(a.Params["piece"])
		enemy := slices.MinFunc(t.living(1-seat), func(p, q *PieceView) int {
			return cmp.Compare(mover.squaredDistance(p), mover.squaredDistance(q))
		})
		reach := b.Pieces.Row(mover.ID).Range.Max(rules.Const(meleeReach))
		if !mover.spot().reaches(enemy.spot(), reach).Known() {
			t.move(&mover, enemy)
			return t.actions[0]
		}
	}
	for _, kind := range attackKinds {
		if attacks := ofKind(legal, kind); attacks != nil {
			return slices.MinFunc(attacks, func(p, q rules.Action) int {
				return cmp.Compare(b.piece(p.Params["target"]).Health, b.piece(q.Params["target"]).Health)
			})
		}
	}
	return rules.Action{Seat: seat, Kind: "pass"}
}

// ofKind returns the actions of one kind that leave the turn open.
func ofKind(actions []rules.Action, kind string) []rules.Action {
	var chosen []rules.Action
	for _, a := range actions {
		if a.Kind == kind && !a.EndTurn {
			chosen = append(chosen, a)
		}
	}
	return chosen
}

func (p *PieceView) squaredDistance(q *PieceView) int {
	return (p.X-q.X)*(p.X-q.X) + (p.Y-q.Y)*(p.Y-q.Y)
}
