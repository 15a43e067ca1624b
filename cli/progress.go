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
	changed  time.Time // when progress last did
	printed  time.Time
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
	m := &meter{out: out, terminal: term.IsTerminal(int(out.Fd())), stopped: make(chan struct{}), started: time.Now()}
	go func() {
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
	}()
	return m
}

func (m *meter) showProving(p aggregator.Progress) {
	now := progress{stage: "Proving", detail: fmt.Sprintf("%d of %d leaves done", p.Leaves.Done, p.Leaves.Total)}
	if p.Folding {
		now = progress{stage: "Folding", detail: fmt.Sprintf("fold %d of %d", p.Folds.Done+1, p.Folds.Total)}
	}
	if p.Worked > 0 {
		now.done = p.Worked / (p.Worked + p.Left)
	}
	if p.Leaves.Total > 0 {
		m.show(now)
	}
}

func (m *meter) showCeremony(stage ceremony.Stage, done float64) {
	m.show(progress{string(stage), fmt.Sprintf("%d%%", int(100*done)), done})
}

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
	m.progress = (progress{})
	if m.terminal {
		fmt.Fprint(m.out, clearLine)
	}
}

func (m *meter) tick() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.progress.stage != "" && (m.terminal || time.Since(m.printed) >= lineEvery) {
		m.drawLocked()
	}
}

func (m *meter) drawLocked() {
	m.printed = time.Now()
	text := m.progress.stage + ": " + m.progress.detail
	filled := 0
	if done := m.progress.done; done > 0 {
		whole := time.Duration(float64(m.changed.Sub(m.started)) / done)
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
