package game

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
	// Winner is a seat, or nil for a draw or an unfinished match.
	Winner  *int    `json:"winner"`
	EndedBy *Ending `json:"ended_by"`
}

func (state State) outcome() Outcome {
	ending := state.Ending.Known()
	if ending == unfinished {
		return Outcome{}
	}
	endings := [...]Ending{endedByPlay: ByPlay, endedByResignation: ByResignation, endedByTimeout: ByTimeout}
	return Outcome{Finished: true, Winner: state.winner(), EndedBy: &endings[ending]}
}

// winner returns the seat with the highest score among those that did not forfeit, or
// nil if that score is shared.
func (state State) winner() *int {
	isForfeit := state.Ending.Known() != endedByPlay
	var winner *int
	best := -1
	for seat, score := range state.Scores {
		if isForfeit && seat == state.Loser.Known() {
			continue
		}
		switch {
		case score.Known() > best:
			winner = &seat
			best = score.Known()
		case score.Known() == best:
			winner = nil
		}
	}
	return winner
}
