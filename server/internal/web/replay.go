package web

import (
	"fmt"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/server/internal/jobs"
)

// reach bounds the actions on a page, which so costs the same for a match of any length.
const reach = 50

// A Replay is the board at one step of a match, with the actions around that step as a
// tree of turns and phases.
type Replay struct {
	League
	Job     client.Job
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

// An Action is one line of the story.
type Action struct {
	Number, Seat  int
	Player, Words string
}

// Progress is of a run of actions, of which some have proofs.
type Progress struct {
	First, Last int
	job         *client.Job
}

// Total returns the number of actions.
func (p Progress) Total() int { return p.Last - p.First + 1 }

// Proved returns how many of them have proofs.
func (p Progress) Proved() int { return min(max(p.job.Proved-p.First+1, 0), p.Total()) }

// NewReplay lays out the actions around the one at which a match is stopped.
func NewReplay(league League, m *jobs.Replay) *Replay {
	r := &Replay{
		League: league, Job: m.Job, Players: m.Last.Players(), History: m.Last.State().History.Element(),
		Step: m.After.Actions(), Text: m.After.Describe(),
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

// around returns the actions within reach of a step, with the rest of their turns if
// that is within twice the reach.
func around(lines []jobs.Line, step int) (first, last int) {
	first = max(1, step-reach)
	last = min(len(lines), step+reach)
	for first > max(1, step-2*reach) && lines[first-2].Turn == lines[first-1].Turn {
		first--
	}
	for last < min(len(lines), step+2*reach) && lines[last].Turn == lines[last-1].Turn {
		last++
	}
	return first, last
}

func (r *Replay) add(n int, line jobs.Line) {
	a := &Action{n, line.Seat, r.Name(r.Players[line.Seat]), line.Words}
	progress := Progress{First: n, job: &r.Job}
	if r.Turns == nil || r.Turns[len(r.Turns)-1].Number != line.Turn {
		r.Turns = append(r.Turns, &Turn{Number: line.Turn, Progress: progress})
	}
	turn := r.Turns[len(r.Turns)-1]
	if turn.Phases == nil || turn.Phases[len(turn.Phases)-1].Name != line.Phase {
		turn.Phases = append(turn.Phases, &Phase{Name: line.Phase, Progress: progress})
	}
	phase := turn.Phases[len(turn.Phases)-1]
	phase.Actions = append(phase.Actions, a)
	phase.Last = n
	turn.Last = n
	if n == r.Step {
		r.Current = a
	}
}

// Ending says how the match ended, if it has.
func (r *Replay) Ending() *Verdict {
	if !r.Job.Finished {
		return nil
	}
	return new(r.verdict(r.Players, r.Job.Outcome))
}

// A Board is a picture, with what the last action did to it.
type Board struct {
	rules.Picture
	Marks []Mark
	// ViewBox leaves room for a mark on the field's edge.
	ViewBox string
}

// A Mark has a From if it has just moved.
type Mark struct {
	rules.Mark
	Changed bool
	From    *rules.Mark
}

func newBoard(now, before rules.Picture) *Board {
	board := &Board{Picture: now}
	margin := 1
	for i, m := range now.Marks {
		mark := Mark{Mark: m}
		if len(before.Marks) == len(now.Marks) {
			was := before.Marks[i]
			mark.Changed = was != m
			if was.X != m.X || was.Y != m.Y {
				mark.From = &was
			}
		}
		board.Marks = append(board.Marks, mark)
		margin = max(margin, m.Radius+1)
	}
	board.ViewBox = fmt.Sprint(-margin, -margin, now.Width+2*margin, now.Height+2*margin)
	return board
}

// Grid returns the path of the field's grid.
func (b *Board) Grid() (path string) {
	for x := b.Cell; b.Cell > 0 && x < b.Width; x += b.Cell {
		path += fmt.Sprintf("M%d 0V%d", x, b.Height)
	}
	for y := b.Cell; b.Cell > 0 && y < b.Height; y += b.Cell {
		path += fmt.Sprintf("M0 %dH%d", y, b.Width)
	}
	return path
}
