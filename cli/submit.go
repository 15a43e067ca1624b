package cli

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"github.com/cockroachdb/pebble/v2/vfs"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/storage"
)

func (p *program) submit() *urfave.Command {
	flags := []urfave.Flag{
		serverFlag(),
		&urfave.StringFlag{
			Name:        "competition",
			Usage:       "the competition's `ID`",
			DefaultText: "from the match's context",
		},
		outputFlag("also write the proof to `FILE`"),
		memoryFlag(),
	}
	return p.command(command{
		name:    "submit",
		summary: "upload a proof to a competition, or prove a match with the server's keys and upload that",
		proves:  true,
		args:    []string{"FILE"},
		example: "submit match.json --to https://league.example --competition spring",
		flags:   append(flags, executorFlags()...),
		run:     remote(submit),
	})
}

// A submittedFile is either a match or a proof.
type submittedFile struct {
	match *game.Match
	proof *aggregator.Proof
}

func readSubmitted(r io.Reader) (submittedFile, error) {
	text, err := jsonfile.Text(r, game.MaxMatchBytes)
	if err != nil {
		return submittedFile{}, err
	}
	if jsonfile.FormatOf(text) == "turnfold-match" {
		match, err := game.ReadMatch(bytes.NewReader(text))
		return submittedFile{match: match}, err
	}
	proof, err := aggregator.ReadProof(bytes.NewReader(text))
	return submittedFile{proof: proof}, err
}

// context returns that of the file's first match, if it has any.
func (f submittedFile) context() string {
	switch {
	case f.match != nil:
		return f.match.Setup.Context
	case len(f.proof.Claim.Matches) > 0:
		return f.proof.Claim.Matches[0].Context
	}
	return ""
}

// A submitter sends one file to the competition with an ID.
type submitter struct {
	*job
	api *client.Client
	id  string
}

func submit(c call, api *client.Client) error {
	job, err := c.newJob()
	if err != nil {
		return err
	}
	file, err := readFile(c.Args().First(), readSubmitted)
	if err != nil {
		return err
	}
	s := submitter{job: job, api: api, id: competition.IDOf(file.context())}
	if c.IsSet("competition") {
		s.id = c.String("competition")
	}
	if s.id == "" {
		return usage("submit needs --competition ID")
	}
	if file.match != nil {
		return s.submitMatch(file.match)
	}
	return s.submitProof(file.proof)
}

func (s submitter) submitProof(proof *aggregator.Proof) error {
	if err := s.out.write(proof); err != nil {
		return err
	}
	receipt, err := s.api.Submit(s.Context.Context, s.id, proof)
	if err != nil {
		return err
	}
	return s.reportReceipt(receipt, nil)
}

func (s submitter) submitMatch(match *game.Match) error {
	plan, err := s.prepare(match)
	if err != nil {
		return err
	}
	proof, err := s.proveInMemory(plan)
	if err != nil {
		return err
	}
	submission, err := s.api.SubmitMatch(s.Context.Context, s.id, match, proof)
	if submission.HandedIn {
		const notice = "Match %.12s is disputed, so its file has been handed in, and is now public."
		s.notice(notice, proof.Claim.Matches[0].Match)
	}
	if err != nil && !submission.Answered {
		return s.keepUnsent(proof, err)
	}
	if err != nil {
		return err
	}
	return s.reportReceipt(submission.Receipt, submission.Ruling)
}

// prepare finds each reason that a match would not count, and only then fetches the keys that prove it.
func (s submitter) prepare(match *game.Match) (*aggregator.Plan, error) {
	ctx := s.Context.Context
	path := s.Args().First()
	target, err := s.api.Competition(ctx, s.id)
	if err != nil {
		return nil, err
	}
	start, err := match.Setup.Begin(s.games)
	if err != nil {
		return nil, about(path, err)
	}
	if err := s.api.CheckBeforeProving(ctx, target, s.games, match.Setup); err != nil {
		return nil, err
	}
	if target.Rank == "" {
		match.Entries = nil // A server that names no rank is of a release that cannot read a proof with these.
	}
	s.pipeline.Keys, err = s.pinnedKeys(s.api, target)
	if err != nil {
		return nil, err
	}
	plan, err := aggregator.NewPlan(s.games, s.pipeline.Keys.Verifier(), match, aggregator.Selection{})
	if err != nil {
		return nil, about(path, err)
	}
	circuits := s.circuitsToFetch(start.Game(), len(match.Actions), target)
	if err := s.fetchProvingKeys(s.api, s.pipeline.Keys, circuits); err != nil {
		return nil, err
	}
	return plan, nil
}

// proveInMemory leaves the home's store alone, since a server may have it locked.
func (s submitter) proveInMemory(plan *aggregator.Plan) (*aggregator.Proof, error) {
	store, err := storage.Open("store", storage.Options{FS: vfs.NewMem()})
	if err != nil {
		return nil, err
	}
	var proof *aggregator.Proof
	err = useAndClose(store, func(store *storage.Store) error {
		_, record, err := s.prove(store, plan)
		if err != nil {
			return err
		}
		proof, err = store.Proof(record)
		return err
	})
	return proof, err
}

// keepUnsent saves a proof whose upload failed for a reason that may pass, unless -o already has it.
func (s submitter) keepUnsent(proof *aggregator.Proof, cause error) error {
	mayPass := classify(explainRemote(cause)).status == statusMachine
	if s.out != noOutput || !mayPass {
		return cause
	}
	folder := filepath.Join(s.home(), "unsent")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return cause
	}
	path := filepath.Join(folder, proof.Claim.Matches[0].Match.String()+".json")
	if err := output(path).write(proof); err != nil {
		return cause
	}
	return fmt.Errorf("%w; the proof is in %s, to submit later", cause, path)
}

type submitResult struct {
	Competition string `json:"competition"`
	httpapi.Receipt
	Ruling *competition.Ruling `json:"ruling,omitzero"`
}

func (s submitter) reportReceipt(receipt httpapi.Receipt, ruling *competition.Ruling) error {
	result := submitResult{Competition: s.id, Receipt: receipt, Ruling: ruling}
	if err := report(s.call, result, result.describe); err != nil {
		return err
	}
	if receipt.Refused() > 0 {
		const message = "some matches of the tournament do not count"
		return &failure{Code: "not_counted", Message: message, status: statusRefused, printed: true}
	}
	return nil
}

func (r submitResult) describe(w io.Writer) {
	for _, verdict := range r.Matches {
		where := printable(r.Competition) + withResult(verdict)
		switch {
		case verdict.Error != nil:
			fmt.Fprintf(w, "Match %.12s does not count: %s.\n", verdict.Match, printable(verdict.Error.Message))
		case verdict.Status == http.StatusCreated:
			fmt.Fprintf(w, "Match %.12s now counts in %s.\n", verdict.Match, where)
		default:
			fmt.Fprintf(w, "Match %.12s already counts in %s.\n", verdict.Match, where)
		}
	}
	if r.Ruling != nil {
		fmt.Fprintln(w, describeRuling(*r.Ruling))
	}
}

// withResult gives the score of a solo match, or the places of three or more seats.
func withResult(verdict httpapi.Verdict) string {
	switch {
	case len(verdict.Scores) == 1:
		return fmt.Sprint(", with the score ", verdict.Scores[0])
	case len(verdict.Places) > 2:
		return ", where " + playerNames{}.places(nil, verdict.Places)
	}
	return ""
}
