package web

import (
	"html/template"
	"slices"
	"strconv"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/server/internal/jobs"
)

// reach is how many actions a page lists on each side of its step. A page therefore costs
// the same for a match of any length.
const reach = 50

// LatestStep stands in a query for however many actions a match has by then.
const LatestStep = "last"

// A Replay is the board at one step of a match, with the actions around that step as a
// tree of turns and phases.
type Replay struct {
	*Names
	Job     httpapi.Job
	Players []action.PublicKey
	// History is the hash of all of the actions.
	History game.Digest
	// Turns hold the actions from First to Last.
	Turns       []*Turn
	First, Last int

	// Step is the number of actions before the board, and Current the last of them.
	Step    int
	Current *Action
	// Board is empty for a game that draws none, and Text then stands in.
	Board   template.HTML
	Caption Phrase
	Text    string
	// Awaited are the seats whose move it is at this step.
	Awaited []int
	reason  string
}

// A Turn has the number 0 if it is what comes before the first.
type Turn struct {
	Number int
	Phases []*Phase
	Progress
}

// A Phase has no name if its actions belong only to the turn.
type Phase struct {
	Name    string
	Actions []*Action
	Progress
}

// An Action is one entry in the list of a phase.
type Action struct {
	Number, Seat int
	Player       Name
	Words        Phrase
}

// Progress says how many of the actions from First to Last have proofs.
type Progress struct {
	First, Last int
	job         *httpapi.Job
}

// IsDone reports whether the whole match has its proof.
func (p Progress) IsDone() bool { return p.job.State == httpapi.Done }

// Total returns the number of actions.
func (p Progress) Total() int { return p.Last - p.First + 1 }

// Proved returns how many of them have proofs.
func (p Progress) Proved() int {
	provedFromFirst := max(p.job.Proved-p.First+1, 0)
	return min(provedFromFirst, p.Total())
}

// NewReplay lays out the actions around the one at which a match is stopped.
func NewReplay(names *Names, m *jobs.Replay) *Replay {
	r := &Replay{
		Names:   names,
		Job:     m.Job,
		Players: m.Last.Players(),
		History: m.Last.State().History.Element(),
		Step:    m.After.Actions(),
		Text:    m.After.Describe(),
		Awaited: awaitedIn(m.After),
		reason:  m.Last.Reason(),
	}
	r.First, r.Last = around(m.Lines, r.Step)
	for n := r.First; n <= r.Last; n++ {
		r.add(n, m.Lines[n-1])
	}
	picture := m.After.Draw()
	if m.Transition != nil {
		picture = m.Transition.Draw()
	}
	if picture != nil {
		r.Board = draw(picture, m.Before.Draw())
		r.Caption = r.named(r.Players, picture.Caption)
	}
	return r
}

func awaitedIn(p *game.Position) []int {
	if p.Outcome().Finished {
		return nil
	}
	if choosing := p.Choosing(); len(choosing) > 0 {
		return choosing
	}
	return []int{p.Awaited()}
}

// IsAwaited reports whether it is a seat's move at this step.
func (r *Replay) IsAwaited(seat int) bool { return slices.Contains(r.Awaited, seat) }

// IsLast reports whether no action follows this step, so far.
func (r *Replay) IsLast() bool { return r.Step == r.Job.Actions }

// Query gives this step again. At the latest action of a match, it follows the match as that goes on.
func (r *Replay) Query() string {
	if r.IsLast() {
		return "?step=" + LatestStep
	}
	return "?step=" + strconv.Itoa(r.Step)
}

// around returns the numbers of the first and last actions within reach of a step. It takes in
// the rest of their turns, as far as twice the reach.
func around(lines []jobs.Line, step int) (first, last int) {
	turnOf := func(number int) int { return lines[number-1].Turn }
	first = max(1, step-reach)
	earliest := max(1, step-2*reach)
	for first > earliest && turnOf(first-1) == turnOf(first) {
		first--
	}
	last = min(len(lines), step+reach)
	latest := min(len(lines), step+2*reach)
	for last < latest && turnOf(last+1) == turnOf(last) {
		last++
	}
	return first, last
}

// add puts the next action in the tree, and starts its turn or its phase if it is the first there.
func (r *Replay) add(number int, line jobs.Line) {
	progress := Progress{First: number, job: &r.Job}
	if len(r.Turns) == 0 || lastOf(r.Turns).Number != line.Turn {
		r.Turns = append(r.Turns, &Turn{Number: line.Turn, Progress: progress})
	}
	turn := lastOf(r.Turns)
	turn.Last = number

	if len(turn.Phases) == 0 || lastOf(turn.Phases).Name != line.Phase {
		turn.Phases = append(turn.Phases, &Phase{Name: line.Phase, Progress: progress})
	}
	phase := lastOf(turn.Phases)
	phase.Last = number

	words := r.named(r.Players, line.Words)
	a := &Action{Number: number, Seat: line.Seat, Player: r.Name(r.Players[line.Seat]), Words: words}
	phase.Actions = append(phase.Actions, a)
	if number == r.Step {
		r.Current = a
	}
}

func lastOf[T any](list []T) T { return list[len(list)-1] }

// Ending says how the match ended, if it has.
func (r *Replay) Ending() Phrase {
	if !r.Job.Finished {
		return nil
	}
	return r.ending(r.Players, r.Job.Outcome)
}

// Reason says why, in words that follow "because". It is nil if the game does not say, or if
// the ending has said it all.
func (r *Replay) Reason() Phrase {
	if !r.Job.Finished || (*r.Job.EndedBy != game.ByPlay && len(r.Players) <= 2) {
		return nil
	}
	return r.named(r.Players, r.reason)
}
