package bench

import (
	"io"
	"slices"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/keys"
)

var reportFormat = jsonfile.Format{Name: "turnfold-bench", Version: 1, MaxBytes: 16 << 20}

// A Report is the result of a run, with what it takes to repeat it.
type Report struct {
	jsonfile.Header
	Game        string       `json:"game"`
	Seed        int64        `json:"seed"`
	Machine     Machine      `json:"machine"`
	Build       Build        `json:"build"`
	Circuits    []Circuit    `json:"circuits"`
	Comparisons []Comparison `json:"comparisons"`
	// Seconds is the whole run, with the making of keys.
	Seconds float64 `json:"seconds"`
}

// A Circuit is one of turnfold's circuits that a run used.
type Circuit struct {
	Name        string         `json:"name"`
	Digest      keys.Digest    `json:"digest"`
	Constraints int            `json:"constraints"`
	Slots       int            `json:"slots,omitzero"`
	Sections    []game.Section `json:"sections"`
}

// A Comparison is one job, done by turnfold and by a baseline. If the baseline was not run,
// it still has its name, and its other fields are zero.
type Comparison struct {
	Name     string `json:"name"`
	Baseline string `json:"baseline"`
	// Seconds and BaselineSeconds are the medians of Ours and Theirs.
	Seconds         float64 `json:"seconds"`
	BaselineSeconds float64 `json:"baseline_seconds,omitzero"`
	Speedup         float64 `json:"speedup,omitzero"`
	// Method says what was timed.
	Method string `json:"method"`
	// Actions is the length of the match, if the job is one. If BaselineActions is
	// not 0, the baseline proved only that many, and its times are scaled up.
	Actions         int `json:"actions,omitzero"`
	BaselineActions int `json:"baseline_actions,omitzero"`
	// Proofs is how many Groth16 proofs were merged, if that is the job. The baseline verified
	// BaselineProofs of them, and its times are scaled up.
	Proofs         int `json:"proofs,omitzero"`
	BaselineProofs int `json:"baseline_proofs,omitzero"`

	Ours   Timing  `json:"ours"`
	Theirs *Timing `json:"theirs,omitzero"`
	// Stages divide up our median run.
	Stages []Stage `json:"stages"`
	// Lengths are our times for matches of several lengths, shortest first.
	Lengths []Length `json:"lengths,omitzero"`
}

// A Timing is the runs of one side, in seconds.
type Timing struct {
	Runs   []float64 `json:"runs"`
	Min    float64   `json:"min"`
	Median float64   `json:"median"`
	// Spread is the slowest run less the quickest, as a share of the median.
	Spread float64 `json:"spread"`
	// PeakBytes is the most memory that the Go runtime held during any run. It is
	// as measured, never scaled.
	PeakBytes uint64 `json:"peak_bytes"`
}

// A Stage is a share of a run's wall-clock time.
type Stage struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

// A Length is the median time to prove a match of some length.
type Length struct {
	Actions int     `json:"actions"`
	Seconds float64 `json:"seconds"`
}

// ReadReport decodes a report that was saved as JSON.
func ReadReport(r io.Reader) (*Report, error) {
	report, err := jsonfile.Read[Report](r, reportFormat)
	if err != nil {
		return nil, err
	}
	for _, c := range report.Comparisons {
		if c.Seconds <= 0 || len(c.Ours.Runs) == 0 || slices.Min(c.Ours.Runs) <= 0 {
			return nil, jsonfile.Malformed("comparison %.40q has no times", c.Name)
		}
	}
	return report, nil
}

// Marshal returns the report as JSON.
func (r *Report) Marshal() ([]byte, error) { return jsonfile.Marshal(r) }
