package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/ceremony"
	"github.com/turnfold/turnfold/keys"
)

// A meter shows a run's progress: as a bar on a terminal, and elsewhere as a line
// for each stage and one every so often.
type meter struct {
	out      *os.File
	terminal bool
	stopped  chan struct{}

	mu       sync.Mutex
	progress progress
	started  time.Time // when none of the work was done
	changed  time.Time // when the progress last changed
	printed  time.Time // when the meter was last drawn
}

// progress is how far some work has come. The zero progress shows nothing.
type progress struct {
	stage, detail string
	done          float64 // from 0 to 1
}

const (
	redrawEvery = 200 * time.Millisecond
	lineEvery   = 10 * time.Second
	barWidth    = 24
	clearLine   = "\r\x1b[K"
)

func newMeter(out *os.File) *meter {
	m := &meter{
		out:      out,
		terminal: term.IsTerminal(int(out.Fd())),
		stopped:  make(chan struct{}),
		started:  time.Now(),
	}
	go m.tickUntilStopped()
	return m
}

func (m *meter) tickUntilStopped() {
	ticker := time.NewTicker(redrawEvery)
	defer ticker.Stop()
	for {
		select {
		case <-m.stopped:
			return
		case <-ticker.C:
			m.tick()
		}
	}
}

func (m *meter) showProving(p aggregator.Progress) {
	now := stageOf(p)
	if now.stage == "" {
		return
	}
	if p.Worked > 0 {
		now.done = p.Worked / (p.Worked + p.Left)
	}
	m.show(now)
}

// stageOf says what a run is doing. Between two steps of a merge it returns the zero progress.
func stageOf(p aggregator.Progress) progress {
	leaves := p.Counts[keys.RoleLeaf]
	folds := p.Counts[keys.RoleFold]
	count := p.Counts[p.Current]
	step := fmt.Sprintf("%s %d of %d", p.Current, count.Done+1, count.Total)
	merges := p.Counts[keys.RoleLift].Total > 0
	switch {
	case p.Current == keys.RoleJoin:
		return progress{stage: "Joining", detail: step}
	case p.Current == keys.RoleLift:
		return progress{stage: "Lifting", detail: step}
	case merges && leaves.Total > 0 && folds.Done < folds.Total:
		// A tree has a fold for every few leaves, so a stage for each would flood a log.
		detail := fmt.Sprintf("%d of %d leaves and %d of %d folds done",
			leaves.Done, leaves.Total, folds.Done, folds.Total)
		return progress{stage: "Proving", detail: detail}
	case p.Current == keys.RoleFold:
		return progress{stage: "Folding", detail: step}
	case merges || leaves.Total == 0:
		return progress{}
	}
	return progress{stage: "Proving", detail: fmt.Sprintf("%d of %d leaves done", leaves.Done, leaves.Total)}
}

func (m *meter) showCeremony(stage ceremony.Stage, done float64) {
	m.show(progress{stage: string(stage), detail: fmt.Sprintf("%d%%", int(100*done)), done: done})
}

// show draws a new stage at once, and leaves any other change for the next tick.
func (m *meter) show(p progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	isNewStage := p.stage != m.progress.stage
	m.progress = p
	m.changed = time.Now()
	if !isNewStage {
		return
	}
	if p.done == 0 {
		m.started = m.changed
	}
	m.drawLocked()
}

// stop leaves the terminal clean for whatever is printed next.
func (m *meter) stop() {
	m.mu.Lock()
	defer m.mu.Unlock()
	close(m.stopped)
	m.progress = progress{}
	if m.terminal {
		fmt.Fprint(m.out, clearLine)
	}
}

func (m *meter) tick() {
	m.mu.Lock()
	defer m.mu.Unlock()
	isDue := m.terminal || time.Since(m.printed) >= lineEvery
	if m.progress.stage != "" && isDue {
		m.drawLocked()
	}
}

func (m *meter) drawLocked() {
	m.printed = time.Now()
	text := m.progress.stage + ": " + m.progress.detail
	filled := 0
	if m.progress.done > 0 {
		// The pace up to the last change gives the whole time. The bar follows the clock, and
		// so moves even during one long proof.
		whole := time.Duration(float64(m.changed.Sub(m.started)) / m.progress.done)
		elapsed := m.printed.Sub(m.started)
		left := max(whole-elapsed, time.Second)
		text += fmt.Sprintf(", about %v left", left.Round(time.Second))
		filled = int(barWidth * elapsed / (elapsed + left))
	}
	if m.terminal {
		fmt.Fprintf(m.out, "%s[%-*s] %s", clearLine, barWidth, strings.Repeat("=", filled), text)
	} else {
		fmt.Fprintln(m.out, text)
	}
}
