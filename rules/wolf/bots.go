package wolf

import (
	"math/rand/v2"

	"github.com/turnfold/turnfold/rules"
)

// A bot plays both seats. It kills at random, and marks a living neighbour of the
// latest kill.
type bot struct {
	random       *rand.Rand
	wolf, killed int // both are sheep
}

func bots(random *rand.Rand, _ int) (Options, rules.Bot[board]) {
	b := &bot{random: random}
	return Options{}, b.next
}

func (b *bot) next(state *board, seat int) rules.Action {
	switch state.Half.Stage.Known() {
	case hiding:
		b.wolf = b.random.IntN(flock)
		return rules.Action{Seat: seat, Kind: "hide", Secret: rules.Hide(Lair{Sheep: b.wolf})}
	case killing:
		prey, ok := b.livingNeighbour(state, b.wolf)
		if !ok {
			return rules.Action{Seat: seat, Kind: "starve"}
		}
		b.killed = prey
		return rules.Action{Seat: seat, Kind: "kill", Params: map[string]int{"sheep": prey}}
	case marking:
		suspect, _ := b.livingNeighbour(state, b.killed) // the wolf itself is one
		return rules.Action{Seat: seat, Kind: "mark", Params: map[string]int{"sheep": suspect}}
	}
	return rules.Action{Seat: seat, Kind: "answer"}
}

// livingNeighbour picks at random among the living sheep that touch centre.
func (b *bot) livingNeighbour(state *board, centre int) (sheep int, ok bool) {
	neighbours := lair{Sheep: rules.Const(centre)}.neighbours()
	for _, sheep := range b.random.Perm(flock) {
		if neighbours[sheep].Known() && !state.Half.Dead[sheep].Known() {
			return sheep, true
		}
	}
	return 0, false
}

func randomLair(random *rand.Rand) Lair { return Lair{Sheep: random.IntN(flock)} }

// strategy plays one seat. The wolf kills at random, and the shepherd marks a sheep that
// touches as many of the dead as any does.
func strategy(random *rand.Rand, b *board, _ int, legal []rules.Action) rules.Action {
	if b.Half.Stage.Known() != marking {
		return legal[random.IntN(len(legal))]
	}
	var best rules.Action
	most := -1
	for _, i := range random.Perm(len(legal)) {
		if dead := b.Half.deadAround(legal[i].Params["sheep"]); dead > most {
			best = legal[i]
			most = dead
		}
	}
	return best
}

func (h *half) deadAround(centre int) int {
	suspect := lair{Sheep: rules.Const(centre)}
	dead := 0
	for sheep, isNear := range suspect.neighbours() {
		dead += isNear.And(h.Dead[sheep]).Int().Known()
	}
	return dead
}
