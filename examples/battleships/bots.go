package battleships

import (
	"math/rand/v2"

	"github.com/turnfold/turnfold/rules"
)

// bots fire beside a hit if they can. A win takes at least 56 actions, so to keep to
// a length they resign at its last.
func bots(random *rand.Rand, actions int) (Options, rules.Bot[board]) {
	played := 0
	return Options{}, func(b *board, seat int) rules.Action {
		played++
		stage := b.Stage.Known()
		switch {
		case played == actions:
			return rules.Action{Seat: seat, Kind: "resign"}
		case stage == hiding:
			return rules.Action{Seat: seat, Kind: "hide", Secret: rules.Hide(randomFleet(random))}
		case stage == answering:
			return rules.Action{Seat: seat, Kind: "answer"}
		}
		row, column := aim(random, view(b).Seas[1-seat])
		return shot(seat, row, column)
	}
}

// strategy plays one seat in the same way. The engine gives a hiding action its fleet.
func strategy(random *rand.Rand, b *board, seat int, legal []rules.Action) rules.Action {
	if b.Stage.Known() != firing {
		return legal[0]
	}
	row, column := aim(random, view(b).Seas[1-seat])
	return shot(seat, row, column)
}

func shot(seat, row, column int) rules.Action {
	return rules.Action{Seat: seat, Kind: "fire", Params: map[string]int{"row": row, "column": column}}
}

// randomFleet tries fleets until one is legal.
func randomFleet(random *rand.Rand) Fleet {
	for {
		var typed Fleet
		for range lengths {
			ship := Ship{Row: random.IntN(side), Column: random.IntN(side), Down: random.IntN(2) == 0}
			typed.Ships = append(typed.Ships, ship)
		}
		f, _ := parseFleet(typed) // it has four ships
		if f.isLegal() {
			return typed
		}
	}
}

func (f fleet) isLegal() bool {
	hulls := f.hulls()
	for i, hull := range hulls {
		if !hull.last.onBoard().Known() || hull.meets(hulls[:i]).Known() {
			return false
		}
	}
	return true
}

// aim returns a cell that has not been shot at, and if possible one beside a hit.
func aim(random *rand.Rand, sea [side]string) (row, column int) {
	isHit := func(row, column int) bool {
		return min(row, column) >= 0 && max(row, column) < side && sea[row][column] == hitMark
	}
	for _, i := range random.Perm(side * side) {
		if sea[i/side][i%side] != waterMark {
			continue
		}
		row = i / side
		column = i % side
		if isHit(row-1, column) || isHit(row+1, column) || isHit(row, column-1) || isHit(row, column+1) {
			break
		}
	}
	return row, column
}
