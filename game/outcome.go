package game

import (
	"cmp"
	"math"
	"slices"

	"github.com/turnfold/turnfold/rules"
)

// An Ending is how a match ended.
type Ending string

// The endings.
const (
	ByPlay        Ending = "play"
	ByResignation Ending = "resign"
	ByTimeout     Ending = "timeout"
)

// An Outcome is the result of a match so far.
type Outcome struct {
	Finished bool `json:"finished"`
	// Winner is the one seat in first place. It is nil for a draw, and in a match that is
	// unfinished, unranked or of one seat.
	Winner  *int    `json:"winner"`
	EndedBy *Ending `json:"ended_by"`
	// Scores and Places are by seat, and there are no places until the match is finished. A seat's
	// place is one more than the number of seats that did better.
	Scores []int `json:"scores,omitzero"`
	Places []int `json:"places,omitzero"`
	// Unranked holds in a game that nobody wins, where every seat has first place.
	Unranked bool `json:"unranked,omitzero"`
}

// Equal reports whether two outcomes are the same in every field.
func (o Outcome) Equal(other Outcome) bool {
	return o.Finished == other.Finished && o.Unranked == other.Unranked &&
		pointToEqual(o.Winner, other.Winner) && pointToEqual(o.EndedBy, other.EndedBy) &&
		slices.Equal(o.Scores, other.Scores) && slices.Equal(o.Places, other.Places)
}

func pointToEqual[T comparable](a, b *T) bool { return a == b || (a != nil && b != nil && *a == *b) }

// Outcome returns the result that a state shows in a ranked game. The state must be well formed.
func (state State) Outcome() Outcome {
	var o Outcome
	for _, score := range state.Scores {
		o.Scores = append(o.Scores, score.Known())
	}
	if !state.isFinished() {
		return o
	}
	endings := [...]Ending{endedByPlay: ByPlay, endedByResignation: ByResignation, endedByTimeout: ByTimeout}
	o.Finished = true
	o.EndedBy = &endings[state.Ending.Known()]
	o.Places = state.places()

	first := slices.Index(o.Places, 1)
	if len(o.Places) > 1 && !slices.Contains(o.Places[first+1:], 1) {
		o.Winner = &first
	}
	return o
}

// outcomeIn returns the result that a state of g shows.
func (state State) outcomeIn(g *rules.Game) Outcome {
	o := state.Outcome()
	if g.Unranked {
		o.Unranked = true
		o.Winner = nil
		for seat := range o.Places {
			o.Places[seat] = 1
		}
	}
	return o
}

// places ranks the seats of a finished match by how long they lasted, and then by score.
func (state State) places() []int {
	places := make([]int, len(state.Scores))
	for seat := range places {
		places[seat] = 1
		for other := range places {
			byStay := cmp.Compare(state.lasted(other), state.lasted(seat))
			byScore := cmp.Compare(state.Scores[other].Known(), state.Scores[seat].Known())
			if cmp.Or(byStay, byScore) > 0 {
				places[seat]++
			}
		}
	}
	return places
}

// lasted returns a number that is greater for a seat that stayed longer in a finished match.
func (state State) lasted(seat int) int {
	switch {
	case seat < len(state.Out) && state.Out[seat].Known() > 0:
		return state.Out[seat].Known()
	case state.Ending.Known() != endedByPlay && seat == state.Loser.Known():
		return 0
	}
	return math.MaxInt
}

// Reason says why a finished match ended, in words that follow "because". It is empty if the
// game does not say. It comes from the replay, so no proof has it.
func (p *Position) Reason() string { return p.reason }
