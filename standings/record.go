package standings

import "github.com/turnfold/turnfold/aggregator"

// A Record is how a player's matches ended.
type Record struct {
	Played int `json:"played"`
	Wins   int `json:"wins"`
	Draws  int `json:"draws"`
	Losses int `json:"losses"`
}

// Add counts one finished match for the player in a seat.
func (r *Record) Add(match aggregator.Summary, seat int) {
	r.Played++
	switch {
	case match.Winner == nil:
		r.Draws++
	case *match.Winner == seat:
		r.Wins++
	default:
		r.Losses++
	}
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
