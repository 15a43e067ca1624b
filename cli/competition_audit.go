package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/standings"
)

func audit(c call, api *client.Client) error {
	ctx := c.Context.Context
	folder := auditFolder(c.String("output"))
	// A proof left from an earlier audit may have been voided since.
	if files, _ := os.ReadDir(string(folder)); len(files) > 0 {
		return usage("-o needs a new or empty folder, and %s has files", folder)
	}
	serverKeys, err := api.VerifyingKeys(ctx)
	if err != nil {
		return err
	}
	verifier, err := c.auditVerifier(serverKeys)
	if err != nil {
		return err
	}
	auditor := competition.Auditor{Source: api, Verifier: verifier}
	// A folder is to keep every proof, so no season proof can stand for any.
	if folder == "" && !c.Bool("no-season") {
		auditor.Seasons = api
	}
	if folder != "" {
		if err := os.MkdirAll(folder.path("proofs"), 0o777); err != nil {
			return usage("cannot %v", err)
		}
		auditor.Keep = folder.keepProof
	}
	a, err := auditor.Audit(ctx, c.competitionID())
	if err != nil {
		return err
	}
	if folder != "" {
		if err := folder.finish(a, serverKeys); err != nil {
			return err
		}
	}
	return report(c, a, func(w io.Writer) { describeAudit(w, a) })
}

// auditVerifier has the keys that the flags name, or else the server's own.
func (c call) auditVerifier(serverKeys []byte) (aggregator.Verifier, error) {
	if c.IsSet("keys") || c.IsSet("keyset") {
		return c.verifier()
	}
	c.notice("Using the server's keys, whose maker could forge proofs. " +
		"Name keys that you trust with --keys or --keyset.")
	trusted, err := keys.ReadVerifier(bytes.NewReader(serverKeys))
	return aggregator.Verifier{Games: c.games, Keys: trusted}, err
}

// An auditFolder keeps all that it takes to work a table out again without the server.
type auditFolder string

func (f auditFolder) path(name string) string { return filepath.Join(string(f), name) }

func (f auditFolder) keepProof(result competition.Result, proof *aggregator.Proof) error {
	name := filepath.Join("proofs", result.Match.String()+".json")
	return output(f.path(name)).write(proof)
}

// finish writes the files that go with the proofs.
func (f auditFolder) finish(a *competition.Audit, serverKeys []byte) error {
	if err := output(f.path("keys.json")).writeBytes(serverKeys); err != nil {
		return err
	}
	writeRoster := func(w io.Writer) error { return standings.WriteRoster(w, a.Standings) }
	if err := atomicfile.Stream(f.path("roster.csv"), outputPermissions, writeRoster); err != nil {
		return err
	}
	return output(f.path("counted.json")).write(a.CountedFile())
}

func describeAudit(w io.Writer, a *competition.Audit) {
	printStandings(w, cmp.Or(a.Competition.Rank, standings.ByRating), a.Standings)
	counted := english.Plural(len(a.Counted), "match", "matches")
	fmt.Fprintf(w, "\nThe server's table follows from the proofs of %s.\n", counted)
	describeSeasonAudit(w, a.Season)
	if len(a.Merged) > 0 {
		merged := english.Plural(len(a.Merged), "match", "matches")
		fmt.Fprintf(w, "Merged proofs show %s, and also rest on the pinned keys of the lift and the join.\n", merged)
	}
	listMatches(w, "Voided by an admin:", a.Void)
	listMatches(w, suspendedHeading, a.Suspended)
	listMatches(w, "Counted, though disputed by a proof that came without its match file:", a.Unsettled())
	if len(a.Rulings) > 0 {
		fmt.Fprintln(w, "Counted by a ruling:")
	}
	for _, match := range a.Ruled() {
		fmt.Fprintf(w, "  %s\n    %s\n", match, describeRuling(a.Rulings[match]))
	}
	listMatches(w, "Counted, though the present terms would refuse them:", a.Ineligible)
	listMatches(w, "Not counted, though in a tournament proof with others that are:", a.Passengers)
	for _, key := range a.OverLimit {
		fmt.Fprintf(w, "%s has more counted matches than the present terms allow attempts.\n", key)
	}
	if len(a.Competition.Moves) > 0 {
		fmt.Fprintln(w, "Records that an admin moved to new keys:")
	}
	for _, move := range a.Competition.Moves {
		fmt.Fprintf(w, "  %s\n    to %s\n", move.From, move.To)
	}
}

func describeSeasonAudit(w io.Writer, s *competition.SeasonAudit) {
	switch {
	case s == nil:
	case s.Unused != "":
		fmt.Fprintf(w, "The season proof was not used: %s.\n", printable(s.Unused))
	default:
		fmt.Fprintf(w, "The season proof shows %d of them, and rests on more keys than the competition pins. "+
			"--no-season does without it.\n", s.Covers)
	}
}
