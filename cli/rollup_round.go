package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rollup"
	"github.com/turnfold/turnfold/standings"
)

// This file has the commands that add a round to a season.

func roundFlags() []urfave.Flag {
	dryRun := &urfave.BoolFlag{Name: "dry-run", Usage: "say what the season would take, and prove nothing"}
	return append([]urfave.Flag{seasonOutputFlag(), dryRun, memoryFlag()}, executorFlags()...)
}

func addFlags() []urfave.Flag {
	return append(roundFlags(),
		skipInvalidFlag(),
		&urfave.StringFlag{Name: "roster", Usage: "first add the players in the CSV `FILE` who are new"},
		&urfave.BoolFlag{
			Name:        "pack",
			Usage:       "prove many actions at once, or with --pack=false never",
			DefaultText: "where the game allows",
		},
	)
}

func rulingFlags() []urfave.Flag {
	return []urfave.Flag{
		&urfave.StringFlag{Name: "winner", Usage: "give the win to `KEY`, or to a name in this home"},
		&urfave.BoolFlag{Name: "draw", Usage: "rule it a draw"},
		numberFlag("score", "give a solo match the score `N`"),
	}
}

func addToSeason(c call) error {
	paths := c.Args().Tail()
	if len(paths) == 0 && !c.IsSet("roster") {
		return usage("add needs INPUT… or --roster FILE, as in: rollup add spring round1/ -o season.json")
	}
	return c.withRound(func(r *roundJob) error {
		if c.IsSet("roster") {
			roster, err := readFile(c.String("roster"), standings.ReadRoster)
			if err != nil {
				return err
			}
			r.round.Players = competition.SeasonEntrants(competition.Entrants(roster))
		}
		if len(paths) == 0 {
			return nil
		}
		verifier := r.ownVerifier()
		files, err := readInputsAt(r.job, paths, func(file io.Reader) (*aggregator.Plan, error) {
			plan, err := verifier.Admit(file)
			return plan, adviseOnLevel(err, mergeTheRest)
		})
		r.round.Inputs = files.values
		r.paths = files.paths
		return err
	})
}

func voidInSeason(c call) error {
	return c.withRound(func(r *roundJob) error {
		for _, prefix := range c.Args().Tail() {
			match, err := r.season.findMatch(prefix)
			if err != nil {
				return err
			}
			r.round.Amendments = append(r.round.Amendments, rollup.Amendment{Match: match, Void: true})
		}
		return nil
	})
}

func upholdInSeason(c call) error {
	winner, err := c.playerKey("winner")
	if err != nil {
		return err
	}
	ruling := rollup.Amendment{Winner: winner, Draw: c.Bool("draw")}
	if c.IsSet("score") {
		ruling.Score = new(c.Int("score"))
	}
	return c.withRound(func(r *roundJob) error {
		ruling.Match, err = r.season.findMatch(c.Args().Get(1))
		r.round.Amendments = []rollup.Amendment{ruling}
		return err
	})
}

// findMatch returns the one match of the season whose ID starts with a prefix.
func (s namedSeason) findMatch(prefix string) (game.Digest, error) {
	if len(prefix) < minMatchDigits {
		return game.Digest{}, usage("a match needs at least %d digits of its ID, not %q", minMatchDigits, prefix)
	}
	const enoughToBeAmbiguous = 2
	found, err := s.Find(strings.ToLower(prefix), enoughToBeAmbiguous)
	switch {
	case err != nil:
		return game.Digest{}, err
	case len(found) == 0:
		const message = "%w: %s has no match whose ID starts with %.70q"
		return game.Digest{}, fmt.Errorf(message, rollup.ErrNotFound, s.name, prefix)
	case len(found) > 1:
		return game.Digest{}, usage("several matches have an ID that starts with %q", prefix)
	}
	return found[0], nil
}

// A roundJob is one round for one of the home's seasons.
type roundJob struct {
	*job
	season namedSeason
	round  rollup.Round
	// paths are those of the round's inputs.
	paths []string
}

// withRound adds the round that fill makes, and reports on it.
func (c call) withRound(fill func(*roundJob) error) error {
	j, err := c.newJob()
	if err != nil {
		return err
	}
	return c.withSeason(c.withStore, func(season namedSeason) error {
		r := &roundJob{job: j, season: season}
		if err := fill(r); err != nil {
			return err
		}
		added, err := r.prove()
		if err != nil {
			return err
		}
		return r.finish(added)
	})
}

func (r *roundJob) prove() (added *rollup.Added, err error) {
	if r.Bool("dry-run") {
		return r.season.Check(r.pipeline.Keys.Verifier(), r.round)
	}
	meter := newMeter(r.stderr)
	defer meter.stop()
	r.pipeline.Store = r.season.store
	r.pipeline.OnProgress = meter.showProving
	err = r.withExecutor(&r.pipeline, func() error {
		prover := rollup.Prover{Pipeline: r.pipeline, OnProgress: meter.showRound}
		added, err = r.season.Add(r.Context.Context, prover, r.round)
		return err
	})
	return added, explainMissingSeasonKeys(err, `its maker gets them from "rollup setup", and passes them on with `+
		`"keys export --proving"`)
}

func (m *meter) showRound(p rollup.Progress) {
	stage := "Taking in"
	things := "steps"
	count := p.Steps
	if p.Seasons.Total > 0 {
		stage = "Rolling up"
		things = "season proofs"
		count = p.Seasons
	}
	detail := fmt.Sprintf("%d of %d %s done", count.Done, count.Total, things)
	m.show(progress{stage: stage, detail: detail, done: float64(count.Done) / float64(count.Total)})
}

// A roundResult is what a round came to.
type roundResult struct {
	seasonStatus
	Added []game.Digest `json:"added"`
	// Refused changed nothing, and Skipped are the files that could not be used at all.
	Refused []refusedInput `json:"refused"`
	Skipped []badFile      `json:"skipped,omitzero"`
	Seconds float64        `json:"seconds"`
}

// A refusedInput is a match, a player or an amendment that a season did not take.
type refusedInput struct {
	badFile
	Match game.Digest `json:"match,omitzero"`
}

// finish names what was refused. It fails if that was all there was, unless the season already had it all.
func (r *roundJob) finish(added *rollup.Added) error {
	result := roundResult{seasonStatus: r.season.status(), Added: added.Matches, Skipped: r.skipped}
	for _, refused := range added.Refused {
		isKnownPlayer := refused.Code == rollup.CodeAlreadyIn && refused.Match == game.Digest{}
		if !isKnownPlayer {
			input := r.describeRefused(refused)
			r.notice("%s [%s]", input.Message, input.Code)
			result.Refused = append(result.Refused, input)
		}
	}
	isIneligible := func(in refusedInput) bool { return in.Code != rollup.CodeAlreadyIn }
	ineligible := slices.IndexFunc(result.Refused, isIneligible)
	if added.Steps == 0 && ineligible >= 0 {
		f := failure{Code: result.Refused[ineligible].Code, status: statusRefused}
		f.Message = "nothing was added to " + r.season.name + ": " + result.Refused[ineligible].Message
		for _, input := range result.Refused {
			f.Files = append(f.Files, input.badFile)
		}
		return &f
	}
	if r.Bool("dry-run") {
		return report(r.call, result, func(w io.Writer) {
			fmt.Fprintf(w, "The season would take %s.\n", english.Plural(len(added.Matches), "match", "matches"))
		})
	}
	if err := r.season.writeProof(r.out); err != nil {
		return err
	}
	result.Seconds = time.Since(r.started).Seconds()
	return report(r.call, result, func(w io.Writer) { result.describe(w, added.Steps, r.out) })
}

func (r *roundJob) describeRefused(refused rollup.Refused) refusedInput {
	input := refusedInput{Match: refused.Match}
	message := refused.Message
	if refused.Match != (game.Digest{}) {
		message = fmt.Sprintf("match %.12s: %s", refused.Match, message)
	}
	if refused.Input != rollup.NoInput {
		input.File = printable(r.paths[refused.Input])
		message = input.File + ": " + message
	}
	input.failure = &failure{Code: refused.Code, Message: printable(message)}
	return input
}

func (r roundResult) describe(w io.Writer, steps int, out output) {
	if steps == 0 {
		fmt.Fprintln(w, "Nothing was new.")
	} else if len(r.Added) > 0 {
		fmt.Fprintf(w, "Added %s in %.1f s.\n", english.Plural(len(r.Added), "match", "matches"), r.Seconds)
	}
	r.seasonStatus.describe(w)
	if out != noOutput {
		fmt.Fprintf(w, "Wrote the season proof to %s.\n", out)
	}
}

// explainMissingSeasonKeys gives other advice than the usual for a missing key.
func explainMissingSeasonKeys(err error, advice string) error {
	if !errors.Is(err, keys.ErrMissing) {
		return err
	}
	return missingKeys("%v; season proofs need more keys than game proofs do: %s", err, advice)
}
