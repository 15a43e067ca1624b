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
	// Verdict is "faster" or "slower" if every new run is, against every old one, and
	// otherwise "within noise". With a single run on either side it is "unrepeated".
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
func Compare(before, after *Report) (d Difference) {
	note := func(what, was, is string) {
		if was != is {
			d.Notes = append(d.Notes, fmt.Sprintf("%s: %s, then %s", what, was, is))
		}
	}
	note("game", before.Game, after.Game)
	note("seed", fmt.Sprint(before.Seed), fmt.Sprint(after.Seed))
	note("processor", before.Machine.Processor, after.Machine.Processor)
	note("threads", fmt.Sprint(before.Machine.Threads), fmt.Sprint(after.Machine.Threads))
	note("kernel", before.Machine.Kernel, after.Machine.Kernel)
	note("commit", before.Build.Commit, after.Build.Commit)
	note("Go", before.Build.Go, after.Build.Go)
	note("gnark", before.Build.Gnark, after.Build.Gnark)
	describe := func(c Circuit) string { return fmt.Sprintf("%s with %d constraints", c.Digest.Short(), c.Constraints) }
	for _, was := range before.Circuits {
		if i := slices.IndexFunc(after.Circuits, func(c Circuit) bool { return c.Name == was.Name }); i >= 0 {
			note(was.Name, describe(was), describe(after.Circuits[i]))
		}
	}
	for _, name := range Comparisons() {
		was := before.find(name)
		is := after.find(name)
		if was == nil || is == nil {
			note(name, ranOrNot(was), ranOrNot(is))
			continue
		}
		note("actions in "+name, fmt.Sprint(was.Actions), fmt.Sprint(is.Actions))
		d.Changes = append(d.Changes, change(was, is))
	}
	return d
}

func (r *Report) find(name string) *Comparison {
	if i := slices.IndexFunc(r.Comparisons, func(c Comparison) bool { return c.Name == name }); i >= 0 {
		return &r.Comparisons[i]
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
	c := Change{Name: was.Name, Delta: Delta{was.Seconds, is.Seconds}, OldSpeedup: was.Speedup, NewSpeedup: is.Speedup}
	switch before, after := was.Ours.Runs, is.Ours.Runs; {
	case len(before) < 2 || len(after) < 2:
		c.Verdict = "unrepeated"
	case slices.Max(after) < slices.Min(before):
		c.Verdict = "faster"
	case slices.Min(after) > slices.Max(before):
		c.Verdict = "slower"
	default:
		c.Verdict = "within noise"
	}
	for _, stage := range was.Stages {
		c.Stages = append(c.Stages, StageDelta{stage.Name, Delta{Old: stage.Seconds}})
	}
	for _, stage := range is.Stages {
		i := slices.IndexFunc(c.Stages, func(s StageDelta) bool { return s.Name == stage.Name })
		if i < 0 {
			i = len(c.Stages)
			c.Stages = append(c.Stages, StageDelta{Name: stage.Name})
		}
		c.Stages[i].New = stage.Seconds
	}
	return c
}
