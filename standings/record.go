package standings

import (
	"cmp"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
)

// A Record is how a player's matches ended. A win is first place alone, a draw is a shared first place, and any
// other place is a loss. A solo match is only played.
type Record struct {
	Played int `json:"played"`
	Wins   int `json:"wins"`
	Draws  int `json:"draws"`
	Losses int `json:"losses"`
}

// Add counts one finished match for the player in a seat.
func (r *Record) Add(match aggregator.Summary, seat int) {
	r.Played++
	if isSolo(match) {
		return
	}
	var against Record
	for other := range match.Players {
		if other != seat {
			against = against.plus(recordAgainst(match.Outcome, seat, other))
		}
	}
	switch {
	case against.Losses > 0:
		r.Losses++
	case against.Draws > 0:
		r.Draws++
	default:
		r.Wins++
	}
}

func isSolo(match aggregator.Summary) bool { return len(match.Players) == 1 }

// recordAgainst returns what one finished match adds to the record of one seat against another.
func recordAgainst(o game.Outcome, seat, other int) Record {
	switch cmp.Compare(placeOf(o, seat), placeOf(o, other)) {
	case -1:
		return Record{Played: 1, Wins: 1}
	case +1:
		return Record{Played: 1, Losses: 1}
	}
	return Record{Played: 1, Draws: 1}
}

// placeOf goes by the winner in a match for two, since that is all that a ruling on one names.
func placeOf(o game.Outcome, seat int) int {
	switch {
	case len(o.Places) > 2:
		return o.Places[seat]
	case o.Winner == nil || *o.Winner == seat:
		return 1
	}
	return 2
}

// PlacementPoints returns what a seat earns in a finished match: 1 for each seat that is placed below it, and a
// half for each that shares its place. With four seats and no ties that is 3, 2, 1 and 0.
func PlacementPoints(o game.Outcome, seat int) float64 {
	points := 0.0
	for other := range o.Places {
		if other != seat {
			points += recordAgainst(o, seat, other).Points()
		}
	}
	return points
}

// recordOf returns what one finished match adds to the record of the player in a seat.
func recordOf(match aggregator.Summary, seat int) Record {
	var record Record
	record.Add(match, seat)
	return record
}

// Points gives 1 for a win and a half for a draw.
func (r Record) Points() float64 { return float64(r.Wins) + float64(r.Draws)/2 }

func (r Record) plus(other Record) Record {
	return Record{
		Played: r.Played + other.Played,
		Wins:   r.Wins + other.Wins,
		Draws:  r.Draws + other.Draws,
		Losses: r.Losses + other.Losses,
	}
}

func (r Record) minus(other Record) Record {
	return r.plus(Record{Played: -other.Played, Wins: -other.Wins, Draws: -other.Draws, Losses: -other.Losses})
}
