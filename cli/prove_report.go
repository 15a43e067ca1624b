package cli

import (
	"fmt"
	"io"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// A subject is what a plan is of.
type subject struct {
	// Match is null for a tournament.
	Match   *game.Digest `json:"match"`
	Level   game.Level   `json:"level"`
	Matches int          `json:"match_count"`
	Skipped []badFile    `json:"skipped,omitzero"`

	actions string // of its one match
}

func (s subject) String() string {
	if s.Matches > 1 {
		return fmt.Sprintf("the tournament of %d matches", s.Matches)
	}
	if s.Level == aggregator.LevelSpan {
		return "the span of " + s.actions
	}
	return "the " + string(s.Level)
}

// describeActions returns a phrase such as "actions 4 to 9".
func describeActions(s aggregator.Summary) string {
	if s.Actions == 1 {
		return fmt.Sprint("action ", s.FirstAction)
	}
	return fmt.Sprintf("actions %d to %d", s.FirstAction, s.FirstAction+s.Actions-1)
}

type proveResult struct {
	ID keys.Digest `json:"id"`
	subject
	Leaves  int     `json:"leaves"`
	Reused  int     `json:"reused"`
	Folds   int     `json:"folds"`
	Bytes   int     `json:"proof_bytes"`
	Seconds float64 `json:"seconds"`
	// Lifts and Joins are 0 unless it merged.
	Lifts       int `json:"lifts"`
	ReusedLifts int `json:"reused_lifts"`
	Joins       int `json:"joins"`
	// Phases and Turns count the proofs that --tree made on the way to this one.
	Phases int `json:"phases,omitzero"`
	Turns  int `json:"turns,omitzero"`
	// Unstored holds if the proof is only in its file, as a server had the store.
	Unstored bool `json:"unstored,omitzero"`

	out output
}

func (r *proveResult) countLevel(level game.Level) {
	if level == game.LevelTurn {
		r.Turns++
	} else {
		r.Phases++
	}
}

func (r proveResult) describe(w io.Writer) {
	steps := stepCounts{leaves: r.Leaves, folds: r.Folds, lifts: r.Lifts, joins: r.Joins}
	made := steps.describe(fmt.Sprintf(" (%d reused)", r.Reused), fmt.Sprintf(" (%d reused)", r.ReusedLifts))
	fmt.Fprintf(w, "Proved %s in %.1f s, from %s: %d bytes of proof.\n", r.subject, r.Seconds, made, r.Bytes)
	switch {
	case r.Unstored:
		fmt.Fprintf(w, "Written to %s, and not stored.\n", r.out)
	case r.out != "":
		fmt.Fprintf(w, "Stored as %s, and written to %s.\n", r.ID.Short(), r.out)
	default:
		fmt.Fprintf(w, "Stored as %s.\n", r.ID.Short())
	}
	var levels []string
	if r.Phases > 0 {
		levels = append(levels, english.Plural(r.Phases, "phase", ""))
	}
	if r.Turns > 0 {
		levels = append(levels, english.Plural(r.Turns, "turn", ""))
	}
	if len(levels) > 0 && !r.Unstored {
		fmt.Fprintf(w, "Also stored %s, which \"show %s\" draws.\n", english.WordSeries(levels, "and"), r.ID.Short())
	}
}

// stepCounts are how many proofs of each role a run takes.
type stepCounts struct{ leaves, folds, lifts, joins int }

// describe leaves out the roles that a merge has no use for. Each note follows the count of its role.
func (n stepCounts) describe(leavesNote, liftsNote string) string {
	var parts []string
	if n.leaves > 0 {
		parts = append(parts, countLeaves(n.leaves)+leavesNote)
	}
	if n.folds > 0 || n.leaves > 0 {
		parts = append(parts, countFolds(n.folds))
	}
	if n.lifts > 0 {
		parts = append(parts, english.Plural(n.lifts, "lift", "")+liftsNote, english.Plural(n.joins, "join", ""))
	}
	if len(parts) == 0 {
		return "only the proofs that were given"
	}
	return english.WordSeries(parts, "and")
}

type dryRunResult struct {
	subject
	*aggregator.Estimate
}

func (r dryRunResult) describe(w io.Writer) {
	steps := stepCounts{leaves: r.Leaves, folds: r.Folds, lifts: r.Lifts, joins: r.Joins}
	if steps == (stepCounts{}) {
		fmt.Fprintf(w, "What was given proves %s already, so there is nothing to make.\n", r.subject)
		return
	}
	fmt.Fprintf(w, "To prove %s takes %s, less any that are stored.\n", r.subject, steps.describe("", ""))
	rows := [][]string{{"", "CIRCUIT", "PROOFS", "KEYS"}}
	for _, needed := range r.Keys {
		rows = append(rows, []string{"", needed.Circuit, strconv.Itoa(needed.Proofs), describeKeysNeeded(needed)})
	}
	printTable(w, rows)
	fmt.Fprintf(w, "It needs about %s of memory, and %s of disk for new keys.\n",
		humanize.Bytes(r.MemoryBytes), humanize.Bytes(r.DiskBytes))
}

func describeKeysNeeded(needed aggregator.KeysNeeded) string {
	text := "present"
	if !needed.Present {
		text = "missing, about " + humanize.Bytes(needed.DiskBytes)
	}
	if needed.TableBytes > 0 {
		text += ", with tables of " + humanize.Bytes(needed.TableBytes)
	}
	return text
}

func countLeaves(n int) string { return english.Plural(n, "leaf", "leaves") }
func countFolds(n int) string  { return english.Plural(n, "fold", "folds") }
