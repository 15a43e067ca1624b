package bench

import (
	"fmt"
	"slices"
)

// A Difference is what changed between two reports.
type Difference struct {
	// Notes list what differs besides times: the machine, the build, the circuits.
	Notes   []string `json:"notes"`
	Changes []Change `json:"comparisons"`
}

// A Change is our side of a comparison that both reports have.
type Change struct {
	Name string `json:"name"`
	Delta
	// Verdict is "faster" if every new run beats every old one, "slower" if the reverse holds,
	// and otherwise "within noise". If either report has a single run, it is "unrepeated".
	Verdict    string       `json:"verdict"`
	OldSpeedup float64      `json:"old_speedup,omitzero"`
	NewSpeedup float64      `json:"new_speedup,omitzero"`
	Stages     []StageDelta `json:"stages"`
}

// A Delta is a time before and after.
type Delta struct {
	Old float64 `json:"old_seconds"`
	New float64 `json:"new_seconds"`
}

// A StageDelta is the [Delta] of one stage.
type StageDelta struct {
	Name string `json:"name"`
	Delta
}

// Compare sets a later report beside an earlier one.
func Compare(before, after *Report) Difference {
	var d Difference
	d.note("game", before.Game, after.Game)
	d.note("seed", fmt.Sprint(before.Seed), fmt.Sprint(after.Seed))
	d.note("processor", before.Machine.Processor, after.Machine.Processor)
	d.note("threads", fmt.Sprint(before.Machine.Threads), fmt.Sprint(after.Machine.Threads))
	d.note("kernel", before.Machine.Kernel, after.Machine.Kernel)
	d.note("commit", before.Build.Commit, after.Build.Commit)
	d.note("Go", before.Build.Go, after.Build.Go)
	d.note("gnark", before.Build.Gnark, after.Build.Gnark)
	for _, was := range before.Circuits {
		if is := after.findCircuit(was.Name); is != nil {
			d.note(was.Name, was.summary(), is.summary())
		}
	}
	for _, name := range Comparisons() {
		was := before.findComparison(name)
		is := after.findComparison(name)
		if was == nil || is == nil {
			d.note(name, ranOrNot(was), ranOrNot(is))
			continue
		}
		d.note("actions in "+name, fmt.Sprint(was.Actions), fmt.Sprint(is.Actions))
		d.Changes = append(d.Changes, change(was, is))
	}
	return d
}

// note adds a note if the two values differ.
func (d *Difference) note(what, was, is string) {
	if was != is {
		d.Notes = append(d.Notes, fmt.Sprintf("%s: %s, then %s", what, was, is))
	}
}

func (c *Circuit) summary() string {
	return fmt.Sprintf("%s with %d constraints", c.Digest.Short(), c.Constraints)
}

func (r *Report) findCircuit(name string) *Circuit {
	for i := range r.Circuits {
		if r.Circuits[i].Name == name {
			return &r.Circuits[i]
		}
	}
	return nil
}

func (r *Report) findComparison(name string) *Comparison {
	for i := range r.Comparisons {
		if r.Comparisons[i].Name == name {
			return &r.Comparisons[i]
		}
	}
	return nil
}

func ranOrNot(c *Comparison) string {
	if c == nil {
		return "not run"
	}
	return "run"
}

func change(was, is *Comparison) Change {
	return Change{
		Name:       was.Name,
		Delta:      Delta{Old: was.Seconds, New: is.Seconds},
		Verdict:    verdict(was.Ours.Runs, is.Ours.Runs),
		OldSpeedup: was.Speedup,
		NewSpeedup: is.Speedup,
		Stages:     stageDeltas(was.Stages, is.Stages),
	}
}

func verdict(before, after []float64) string {
	switch {
	case len(before) < 2 || len(after) < 2:
		return "unrepeated"
	case slices.Max(after) < slices.Min(before):
		return "faster"
	case slices.Min(after) > slices.Max(before):
		return "slower"
	}
	return "within noise"
}

// stageDeltas pairs stages by name. A stage that one report lacks has a time of 0 there.
func stageDeltas(before, after []Stage) []StageDelta {
	var deltas []StageDelta
	for _, stage := range before {
		deltas = append(deltas, StageDelta{Name: stage.Name, Delta: Delta{Old: stage.Seconds}})
	}
	for _, stage := range after {
		i := slices.IndexFunc(deltas, func(d StageDelta) bool { return d.Name == stage.Name })
		if i < 0 {
			i = len(deltas)
			deltas = append(deltas, StageDelta{Name: stage.Name})
		}
		deltas[i].New = stage.Seconds
	}
	return deltas
}
