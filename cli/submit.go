package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/storage"
)

func (p *program) submit() *urfave.Command {
	return p.command(command{
		name: "submit", summary: "upload a proof to a competition, or prove a match with the server's keys and upload that",
		proves: true,
		args:   []string{"FILE"}, example: "submit match.json --to https://league.example --competition spring",
		flags: append([]urfave.Flag{
			serverFlag(),
			&urfave.StringFlag{Name: "competition", Usage: "the competition's `ID`", DefaultText: "from the match's context"},
			outputFlag("also write the proof to `FILE`"),
			memoryFlag(),
		}, executorFlags()...),
		run: remote(submit),
	})
}

// An entry is a match or a proof, and where it is to go.
type entry struct {
	*job
	api         *client.Client
	competition string
	match       *game.Match
	proof       *aggregator.Proof
}

func (e *entry) read(r io.Reader) (context string, err error) {
	text, err := jsonfile.Text(r, game.MaxMatchBytes)
	if err != nil {
		return "", err
	}
	if jsonfile.FormatOf(text) == "turnfold-match" {
		e.match, err = game.ReadMatch(bytes.NewReader(text))
		if err != nil {
			return "", err
		}
		return e.match.Setup.Context, nil
	}
	e.proof, err = aggregator.ReadProof(bytes.NewReader(text))
	if err != nil || len(e.proof.Claim.Matches) == 0 {
		return "", err
	}
	return e.proof.Claim.Matches[0].Context, nil
}

func submit(c call, api *client.Client) (err error) {
	e := &entry{api: api}
	e.job, err = c.newJob()
	if err != nil {
		return err
	}
	context, err := readFile(c.Args().First(), e.read)
	if err != nil {
		return err
	}
	e.competition = client.CompetitionOf(context)
	if c.IsSet("competition") {
		e.competition = c.String("competition")
	}
	if e.competition == "" {
		return usage("submit needs --competition ID")
	}
	if e.match != nil {
		err = e.proveMatch()
	} else {
		err = e.out.write(e.proof)
	}
	if err != nil {
		return err
	}
	receipt, err := api.Submit(c.Context.Context, e.competition, e.proof)
	if err != nil && !isAboutKnownMatch(err) {
		return e.keepUnsent(err)
	}
	if e.match != nil && receipt.Counted == 0 {
		result, handInErr := e.handInIfDisputed()
		if handInErr != nil {
			return handInErr
		}
		if result != nil {
			return e.reportDispute(*result, err == nil)
		}
	}
	if err != nil {
		return err
	}
	return e.reportReceipt(receipt, nil)
}

func isAboutKnownMatch(err error) bool {
	refusal, ok := errors.AsType[*client.Error](err)
	return ok && (refusal.Code == "dispute" || refusal.Code == "void")
}

// handInIfDisputed returns nil, and sends no action to the server, unless the match has
// two proved endings.
func (e *entry) handInIfDisputed() (*client.Result, error) {
	ctx := e.Context.Context
	match := e.proof.Claim.Matches[0].Match
	result, err := e.api.Result(ctx, e.competition, match)
	if err != nil || len(result.Disputes) == 0 {
		return nil, err
	}
	result, err = e.api.HandIn(ctx, e.competition, match, e.match)
	if err != nil {
		return nil, fmt.Errorf("the match is disputed, and the server has its proof but not its file: %w", err)
	}
	e.notice("Match %.12s is disputed, so its file has been handed in, and is now public.", match)
	return &result, nil
}

// reportDispute says what became of the submitted ending once its file was heard.
func (e *entry) reportDispute(result client.Result, alreadyCounted bool) error {
	if err := result.CheckCounts(e.proof.Claim.Matches[0].Winner); err != nil {
		return err
	}
	receipt := client.Receipt{Matches: []client.Verdict{{Match: result.Match, Status: http.StatusOK}}}
	if !alreadyCounted {
		receipt.Counted, receipt.Matches[0].Status = 1, http.StatusCreated
	}
	return e.reportReceipt(receipt, result.Ruling)
}

// proveMatch finds each reason that the match would not count before the long work.
func (e *entry) proveMatch() error {
	ctx := e.Context.Context
	competition, err := e.api.Competition(ctx, e.competition)
	if err != nil {
		return err
	}
	start, err := e.match.Setup.Begin(e.games)
	if err != nil {
		return about(e.Args().First(), err)
	}
	_, err = e.api.Result(ctx, e.competition, start.Match())
	if isNotFound(err) {
		err = e.checkNew(competition)
	}
	if err != nil {
		return err
	}
	e.pipeline.Keys, err = e.pinnedKeys(e.api, competition)
	if err != nil {
		return err
	}
	plan, err := aggregator.NewPlan(e.games, e.pipeline.Keys.Verifier(), e.match, aggregator.Selection{})
	if err != nil {
		return about(e.Args().First(), err)
	}
	if err := e.fetchProvingKeys(e.api, e.pipeline.Keys, e.circuits(start, competition)); err != nil {
		return err
	}
	// The home's own store may be a server's, and locked.
	store, err := storage.Open("store", storage.Options{FS: vfs.NewMem()})
	if err != nil {
		return err
	}
	_, record, err := e.prove(store, plan)
	if err == nil {
		e.proof, err = store.Proof(record)
	}
	return errors.Join(err, store.Close())
}

func isNotFound(err error) bool {
	refusal, ok := errors.AsType[*client.Error](err)
	return ok && refusal.Status == http.StatusNotFound
}

// checkNew asks what the server will ask of a match that it does not know.
func (e *entry) checkNew(competition client.Competition) error {
	if err := competition.CheckOpen(time.Now()); err != nil {
		return err
	}
	if err := competition.CheckEligible(e.games, e.match.Setup); err != nil || competition.MaxPerPair == 0 {
		return err
	}
	seats := e.match.Setup.Players
	player, err := e.api.Player(e.Context.Context, e.competition, seats[0].Key)
	for _, opponent := range player.Opponents {
		if opponent.Key == seats[len(seats)-1].Key {
			return competition.CheckPair(opponent.Played)
		}
	}
	return err
}

// keepUnsent saves a proof that took work, if it could yet count.
func (e *entry) keepUnsent(cause error) error {
	if e.match == nil || e.out != "" || classify(explainRemote(cause)).status != statusMachine {
		return cause
	}
	path := filepath.Join(e.home(), "unsent", e.proof.Claim.Matches[0].Match.String()+".json")
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || output(path).write(e.proof) != nil {
		return cause
	}
	return fmt.Errorf("%w; the proof is in %s, to submit later", cause, path)
}

func (e *entry) reportReceipt(receipt client.Receipt, ruling *client.Ruling) error {
	result := struct {
		Competition string `json:"competition"`
		client.Receipt
		Ruling *client.Ruling `json:"ruling,omitzero"`
	}{e.competition, receipt, ruling}
	err := report(e.call, result, func(w io.Writer) {
		for _, verdict := range receipt.Matches {
			switch {
			case verdict.Error != nil:
				fmt.Fprintf(w, "Match %.12s does not count: %s.\n", verdict.Match, printable(verdict.Error.Message))
			case verdict.Status == http.StatusCreated:
				fmt.Fprintf(w, "Match %.12s now counts in %s.\n", verdict.Match, printable(e.competition))
			default:
				fmt.Fprintf(w, "Match %.12s already counts in %s.\n", verdict.Match, printable(e.competition))
			}
		}
		if ruling != nil {
			fmt.Fprintln(w, describeRuling(*ruling))
		}
	})
	if err == nil && slices.ContainsFunc(receipt.Matches, func(v client.Verdict) bool { return v.Error != nil }) {
		return &failure{Code: "not_counted", Message: "some matches of the tournament do not count", status: statusRefused, printed: true}
	}
	return err
}
