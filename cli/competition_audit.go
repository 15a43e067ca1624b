package cli

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/standings"
)

func audit(c call, api *client.Client) error {
	ctx := c.Context.Context
	dir := c.String("output")
	// A proof left from an earlier audit may have been voided since.
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		return usage("-o needs a new or empty folder, and %s has files", dir)
	}
	theirs, err := api.VerifyingKeys(ctx)
	if err != nil {
		return err
	}
	verifier, err := c.verifier()
	if !c.IsSet("keys") && !c.IsSet("keyset") {
		c.notice("Using the server's keys, whose maker could forge proofs. Name keys that you trust with --keys or --keyset.")
		verifier.Keys, err = keys.ReadVerifier(bytes.NewReader(theirs))
	}
	if err != nil {
		return err
	}
	var keep func(client.Result, *aggregator.Proof) error
	if dir != "" {
		if err := os.MkdirAll(filepath.Join(dir, "proofs"), 0o777); err != nil {
			return usage("cannot %v", err)
		}
		keep = func(r client.Result, proof *aggregator.Proof) error {
			return output(filepath.Join(dir, "proofs", r.Match.String()+".json")).write(proof)
		}
	}
	a, err := api.Audit(ctx, c.Args().First(), verifier, keep)
	if err == nil && dir != "" {
		err = errors.Join(
			atomicfile.Write(filepath.Join(dir, "keys.json"), theirs, 0o666),
			writeRoster(filepath.Join(dir, "roster.csv"), a.Standings),
			output(filepath.Join(dir, "counted.json")).write(countedIn(a)),
		)
	}
	if err != nil {
		return err
	}
	return report(c, a, func(w io.Writer) { describeAudit(w, a) })
}

func describeAudit(w io.Writer, a *client.Audit) {
	describeRatings(w, a.Standings)
	counted := english.Plural(len(a.Counted), "match", "matches")
	fmt.Fprintf(w, "\nThe server's table follows from the proofs of %s.\n", counted)
	listMatches(w, "Voided by an admin:", a.Void)
	listMatches(w, suspendedHeading, a.Suspended)
	unruled := slices.DeleteFunc(slices.Clone(a.Disputed), func(match game.Digest) bool {
		_, isRuled := a.Rulings[match]
		return isRuled || !slices.Contains(a.Counted, match)
	})
	listMatches(w, "Counted, though disputed by a proof that came without its match file:", unruled)
	if len(a.Rulings) > 0 {
		fmt.Fprintln(w, "Counted by a ruling:")
	}
	for _, match := range a.Counted {
		if ruling, ok := a.Rulings[match]; ok {
			fmt.Fprintf(w, "  %s\n    %s\n", match, describeRuling(ruling))
		}
	}
	listMatches(w, "Counted, though the present terms would refuse them:", a.Ineligible)
	listMatches(w, "Not counted, though in a tournament proof with others that are:", a.Passengers)
}

func countedIn(a *client.Audit) *countedFile {
	file := &countedFile{Header: countedFormat.Header(), Winners: a.Winners}
	for _, match := range a.Counted {
		if _, ok := a.Rulings[match]; ok {
			file.Ruled = append(file.Ruled, match)
		}
	}
	return file
}

// writeRoster names everyone in a table, and so also those who have left the roster.
func writeRoster(path string, table []standings.Rated) error {
	rows := [][]string{{"name", "key"}}
	for _, row := range table {
		key := row.Key.String()
		rows = append(rows, []string{standings.Cell(cmp.Or(row.Name, key[:16])), key})
	}
	return atomicfile.Stream(path, 0o666, func(w io.Writer) error {
		// Spreadsheets need a byte order mark to read a file as UTF-8.
		if _, err := io.WriteString(w, "\ufeff"); err != nil {
			return err
		}
		return csv.NewWriter(w).WriteAll(rows)
	})
}
