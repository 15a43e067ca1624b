package web

import (
	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/server/internal/jobs"
)

// reach is how many actions a page lists on each side of its step. A page therefore costs
// the same for a match of any length.
const reach = 50

// A Replay is the board at one step of a match, with the actions around that step as a
// tree of turns and phases.
type Replay struct {
	NamedCompetition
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
	// Board is nil for a game that draws none, and Text then stands in.
	Board *Board
	Text  string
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
	Number, Seat  int
	Player, Words string
}

// Progress says how many of the actions from First to Last have proofs.
type Progress struct {
	First, Last int
	job         *httpapi.Job
}

// Total returns the number of actions.
func (p Progress) Total() int { return p.Last - p.First + 1 }

// Proved returns how many of them have proofs.
func (p Progress) Proved() int {
	provedFromFirst := max(p.job.Proved-p.First+1, 0)
	return min(provedFromFirst, p.Total())
}

// NewReplay lays out the actions around the one at which a match is stopped.
func NewReplay(c NamedCompetition, m *jobs.Replay) *Replay {
	r := &Replay{
		NamedCompetition: c,
		Job:              m.Job,
		Players:          m.Last.Players(),
		History:          m.Last.State().History.Element(),
		Step:             m.After.Actions(),
		Text:             m.After.Describe(),
	}
	r.First, r.Last = around(m.Lines, r.Step)
	for n := r.First; n <= r.Last; n++ {
		r.add(n, m.Lines[n-1])
	}
	if picture := m.After.Draw(); picture != nil {
		r.Board = newBoard(*picture, *m.Before.Draw())
	}
	return r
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

	a := &Action{Number: number, Seat: line.Seat, Player: r.Name(r.Players[line.Seat]), Words: line.Words}
	phase.Actions = append(phase.Actions, a)
	if number == r.Step {
		r.Current = a
	}
}

func lastOf[T any](list []T) T { return list[len(list)-1] }

// Ending says how the match ended, if it has.
func (r *Replay) Ending() *Verdict {
	if !r.Job.Finished {
		return nil
	}
	return new(r.endingVerdict(r.Players, r.Job.Outcome))
}
