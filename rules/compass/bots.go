package compass

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/turnfold/turnfold/rules"
)

// A bot reads at random once in so many readings, and challenges once in so many.
const (
	bluffOdds     = 4
	challengeOdds = 6
)

// A bot plays both seats.
type bot struct {
	random     *rand.Rand
	grids      [seats]grid
	challenges int // that it may still make
}

// bots bluff now and then, and challenge now and then. Asked for a length, they
// ration turns and challenges so as not to pass it.
func bots(random *rand.Rand, actions int) (Options, rules.Bot[board]) {
	b := &bot{random: random, challenges: math.MaxInt}
	if actions <= 0 {
		return Options{}, b.next
	}
	// After each seat has hidden, a turn is two actions, and a challenge is two more.
	// One turn in four may have a challenge, so a turn is given two and a half.
	afterHiding := actions - seats
	turns := min(max(1, afterHiding*2/5), longestMatch)
	b.challenges = afterHiding/2 - turns
	return Options{MaxTurns: &turns}, b.next
}

func (b *bot) next(state *board, seat int) rules.Action {
	truth := b.grids[seat].dominant(state.Players[seat].Marker).Known()
	switch state.Stage.Known() {
	case hiding:
		typed := counterfeit(b.random)
		b.grids[seat], _ = parseGrid(typed) // it has the right shape
		return rules.Action{Seat: seat, Kind: "hide", Secret: rules.Hide(typed)}
	case reading:
		direction := truth
		if b.random.IntN(bluffOdds) == 0 {
			direction = b.random.IntN(len(directions))
		}
		return rules.Action{Seat: seat, Kind: "read", Params: map[string]int{"direction": direction}}
	case read:
		if b.challenges > 0 && b.random.IntN(challengeOdds) == 0 {
			b.challenges--
			return rules.Action{Seat: seat, Kind: "challenge"}
		}
	case challenged:
		if truth != state.Reading.Known() {
			return rules.Action{Seat: seat, Kind: "resign"}
		}
		return rules.Action{Seat: seat, Kind: "answer"}
	}
	return rules.Action{Seat: seat, Kind: "step"}
}

// counterfeit returns the original grid, with as many arrows redrawn as may be changed.
func counterfeit(random *rand.Rand) Grid {
	rows := slices.Clone(original.Rows)
	for range maxChanges {
		row := random.IntN(side)
		column := random.IntN(side)
		arrow := directions[random.IntN(len(directions))]
		rows[row] = rows[row][:column] + arrow + rows[row][column+1:]
	}
	return Grid{Rows: rows}
}

// strategy plays one seat, and knows only what is public. It reads as the original grid
// would, so that only its own changes make it bluff. It challenges any other reading now
// and then.
func strategy(random *rand.Rand, b *board, seat int, legal []rules.Action) rules.Action {
	public, _ := parseGrid(original) // it has the right shape
	switch b.Stage.Known() {
	case reading:
		direction := public.dominant(b.Players[seat].Marker).Known()
		return rules.Action{Seat: seat, Kind: "read", Params: map[string]int{"direction": direction}}
	case read:
		isExpected := public.dominant(b.Players[1-seat].Marker).Equal(b.Reading).Known()
		if !isExpected && random.IntN(2) == 0 {
			return rules.Action{Seat: seat, Kind: "challenge"}
		}
		return rules.Action{Seat: seat, Kind: "step"}
	}
	return legal[0]
}
