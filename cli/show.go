package cli

import (
	"fmt"
	"io"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/storage"
)

func (p *program) show() *urfave.Command {
	return p.command(command{
		name:    "show",
		summary: "show a stored proof and the tree of its parts, by the start of its ID or its match's",
		args:    []string{"ID"},
		example: "show 3fa9",
		run:     show,
	})
}

type showResult struct {
	storage.Record
	*aggregator.Proof
	// Tree is nil for a proof that has no parts to show.
	Tree *treeNode `json:"tree,omitzero"`
}

func show(c call) error {
	return c.withRecord(func(store *storage.Store, record storage.Record) error {
		proof, err := store.Proof(record)
		if err != nil {
			return err
		}
		tree, err := c.treeOf(store, record, proof)
		if err != nil {
			return err
		}
		result := showResult{Record: record, Proof: proof, Tree: tree}
		return report(c, result, func(w io.Writer) { result.describe(w, c.playerNames()) })
	})
}

func (r showResult) describe(w io.Writer, names playerNames) {
	fmt.Fprintf(w, "Proof %s, of level %s, stored %s\n", r.ID, r.Level, whenStored(r.Record))
	for _, match := range r.Claim.Summaries() {
		names.describeClaim(w, match)
	}
	for i, statement := range r.Statements {
		describeStatement(w, statement, len(r.Proofs[i]))
	}
	if r.Tree != nil {
		fmt.Fprintln(w)
		printTable(w, r.Tree.rows("", ""))
	}
}

// describeStatement names the circuits and keys of a statement, from the leaves up.
func describeStatement(w io.Writer, s aggregator.Statement, proofBytes int) {
	var keyNames []string
	for _, name := range s.Keys() {
		keyNames = append(keyNames, fmt.Sprintf("%s under key %s", name.Circuit, name.Key.Short()))
	}
	if s.Join == nil {
		fmt.Fprintf(w, "  proof    %d bytes, of %s\n", proofBytes, strings.Join(keyNames, ", in "))
		return
	}
	fmt.Fprintf(w, "  proof    %d bytes, merged\n", proofBytes)
	for _, name := range keyNames {
		fmt.Fprintf(w, "  circuit  %s\n", name)
	}
}
