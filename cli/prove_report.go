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
}

func (s subject) String() string {
	if s.Matches > 1 {
		return fmt.Sprintf("the tournament of %d matches", s.Matches)
	}
	return "the " + string(s.Level)
}

type proveResult struct {
	ID keys.Digest `json:"id"`
	subject
	Leaves  int     `json:"leaves"`
	Reused  int     `json:"reused"`
	Folds   int     `json:"folds"`
	Bytes   int     `json:"proof_bytes"`
	Seconds float64 `json:"seconds"`
	// Unstored holds if the proof is only in its file, as a server had the store.
	Unstored bool `json:"unstored,omitzero"`

	out output
}

func (r proveResult) describe(w io.Writer) {
	fmt.Fprintf(w, "Proved %s in %.1f s, from %s (%d reused) and %s: %d bytes of proof.\n",
		r.subject, r.Seconds, countLeaves(r.Leaves), r.Reused, countFolds(r.Folds), r.Bytes)
	switch {
	case r.Unstored:
		fmt.Fprintf(w, "Written to %s, and not stored.\n", r.out)
	case r.out != "":
		fmt.Fprintf(w, "Stored as %s, and written to %s.\n", r.ID.Short(), r.out)
	default:
		fmt.Fprintf(w, "Stored as %s.\n", r.ID.Short())
	}
}

type dryRunResult struct {
	subject
	*aggregator.Estimate
}

func (r dryRunResult) describe(w io.Writer) {
	fmt.Fprintf(w, "To prove %s takes %s and %s, less any that are stored.\n",
		r.subject, countLeaves(r.Leaves), countFolds(r.Folds))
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
