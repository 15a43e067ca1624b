package compass

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/turnfold/turnfold/rules"
)

// bots bluff now and then, and challenge now and then. Asked for a length, they
// ration turns and challenges so as not to pass it.
func bots(random *rand.Rand, actions int) (Options, rules.Bot[board]) {
	var options Options
	challenges := math.MaxInt
	if actions > 0 {
		turns := min(max(1, (actions-2)*2/5), 65535)
		options.MaxTurns = &turns
		challenges = (actions-2)/2 - turns
	}
	var grids [2]grid
	return options, func(b *board, seat int) rules.Action {
		a := rules.Action{Seat: seat, Kind: "step"}
		truth := grids[seat].dominant(b.Players[seat].Marker).Known()
		switch b.Stage.Known() {
		case hiding:
			typed := counterfeit(random)
			grids[seat], _ = parseGrid(typed)
			a.Kind = "hide"
			a.Secret = rules.Hide(typed)
		case reading:
			if random.IntN(4) == 0 {
				truth = random.IntN(len(directions))
			}
			a.Kind = "read"
			a.Params = map[string]int{"direction": truth}
		case read:
			if challenges > 0 && random.IntN(6) == 0 {
				a.Kind = "challenge"
				challenges = challenges - 1
			}
		case challenged:
			a.Kind = "answer"
			if truth != b.Reading.Known() {
				a.Kind = "resign"
			}
		}
		return a
	}
}

func counterfeit(random *rand.Rand) Grid {
	rows := slices.Clone(original.Rows)
	for range maxChanges {
		row := random.IntN(side)
		column := random.IntN(side)
		rows[row] = rows[row][:column] + directions[random.IntN(len(directions))] + rows[row][column+1:]
	}
	return Grid{rows}
}
