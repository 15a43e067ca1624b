package bench

import (
	"cmp"
	"slices"
)

// The values of the tag "side" in a CPU profile.
const (
	ourLabel      = "ours"
	baselineLabel = "baseline"
)

// unscaled is the scale of a side that does the whole of its job.
const unscaled = 1.0

// measure times both sides of a job. They take turns, so that a machine whose speed drifts
// treats both alike.
func (r *runner) measure(j job) (Comparison, error) {
	s, err := j.prepare(r)
	if err != nil {
		return Comparison{}, err
	}
	var theirs baseline
	if !r.NoBaseline {
		theirs, err = s.prepareBaseline()
		if err != nil {
			return Comparison{}, err
		}
	}
	runs := cmp.Or(r.Count, j.defaultRuns)
	r.announce("Timing %s: %s", j.name, s.method)
	ourRuns, theirRuns, err := r.takeTurns(runs, s.ours, theirs.run)
	if err != nil {
		return Comparison{}, err
	}

	ours := summarize(ourRuns, unscaled)
	c := Comparison{
		Name:     j.name,
		Baseline: j.baseline,
		Seconds:  ours.Median,
		Method:   s.method,
		Actions:  s.actions,
		Proofs:   s.proofs,
		Ours:     ours,
		Stages:   medianStages(ourRuns),
	}
	if !r.NoBaseline {
		c.addBaseline(theirRuns, theirs)
	}
	if s.prepareLength != nil {
		c.Lengths, err = r.measureLengths(s, runs, Length{Actions: c.Actions, Seconds: c.Seconds})
	}
	return c, err
}

// takeTurns runs ours and then theirs, so many times over. Theirs may be nil.
func (r *runner) takeTurns(runs int, ours, theirs side) (ourRuns, theirRuns []*stopwatch, err error) {
	for range runs {
		w, err := runOnce(r.ctx, ourLabel, ours)
		if err != nil {
			return nil, nil, err
		}
		ourRuns = append(ourRuns, w)
		if theirs == nil {
			continue
		}
		w, err = runOnce(r.ctx, baselineLabel, theirs)
		if err != nil {
			return nil, nil, err
		}
		theirRuns = append(theirRuns, w)
	}
	return ourRuns, theirRuns, nil
}

// addBaseline records the runs of a baseline. If it did only some of the job's actions or
// proofs, its times are scaled up to all of them.
func (c *Comparison) addBaseline(runs []*stopwatch, b baseline) {
	scale := unscaled
	switch {
	case b.actions > 0:
		scale = float64(c.Actions) / float64(b.actions)
	case b.proofs > 0:
		scale = float64(c.Proofs) / float64(b.proofs)
	}
	theirs := summarize(runs, scale)
	c.Theirs = &theirs
	c.BaselineActions = b.actions
	c.BaselineProofs = b.proofs
	c.BaselineSeconds = theirs.Median
	c.Speedup = theirs.Median / c.Seconds
}

// measureLengths times our side at each of [Options.Lengths], and returns those with the
// length that is already measured.
func (r *runner) measureLengths(s sides, runs int, measured Length) ([]Length, error) {
	lengths := []Length{measured}
	for _, wanted := range r.Lengths {
		ours, played, err := s.prepareLength(wanted)
		if err != nil {
			return nil, err
		}
		// Some games' bots cannot play to a given length, so two matches may come out the same.
		if slices.ContainsFunc(lengths, func(l Length) bool { return l.Actions == played }) {
			continue
		}
		r.announce("Timing a match of %d actions", played)
		ourRuns, _, err := r.takeTurns(runs, ours, nil)
		if err != nil {
			return nil, err
		}
		lengths = append(lengths, Length{Actions: played, Seconds: summarize(ourRuns, unscaled).Median})
	}
	slices.SortFunc(lengths, func(x, y Length) int { return x.Actions - y.Actions })
	return lengths, nil
}

// summarize multiplies each run's time by scale.
func summarize(runs []*stopwatch, scale float64) Timing {
	var t Timing
	for _, w := range runs {
		t.Runs = append(t.Runs, scale*w.took.Seconds())
		t.PeakBytes = max(t.PeakBytes, w.peakBytes)
	}
	sorted := slices.Sorted(slices.Values(t.Runs))
	last := len(runs) - 1
	t.Min = sorted[0]
	t.Median = (sorted[last/2] + sorted[(last+1)/2]) / 2
	t.Spread = (sorted[last] - t.Min) / t.Median
	return t
}

// medianStages returns the stages of the middle run, or of the quicker of the middle two.
func medianStages(runs []*stopwatch) []Stage {
	sorted := slices.Clone(runs)
	slices.SortFunc(sorted, func(x, y *stopwatch) int { return cmp.Compare(x.took, y.took) })
	return sorted[(len(runs)-1)/2].stages()
}
