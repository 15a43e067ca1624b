package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

func (p *program) prove() *urfave.Command {
	return p.command(command{
		name: "prove", summary: "prove a match, or a part of it, and store the proof; an interrupted run resumes",
		proves: true,
		args:   []string{"MATCH"}, example: "prove match.json -o proof.json",
		flags: append(provingFlags(),
			numberFlag("action", "prove only action `I`"),
			numberFlag("turn", "prove only turn `T`"),
			&urfave.StringFlag{Name: "phase", Usage: "with --turn, prove only its phase `NAME`"},
		),
		run: prove,
	})
}

func provingFlags() []urfave.Flag {
	return append([]urfave.Flag{
		outputFlag("also write the proof to `FILE`"),
		&urfave.BoolFlag{Name: "pack", Usage: "prove many actions at once, or with --pack=false never", DefaultText: "for tournaments and very long matches"},
		&urfave.BoolFlag{Name: "dry-run", Usage: "show the keys, memory and disk that it needs, and prove nothing"},
		memoryFlag(),
	}, executorFlags()...)
}

func memoryFlag() urfave.Flag {
	return &urfave.StringFlag{Name: "max-memory", Usage: "use narrower folds to stay within `SIZE`, such as 2GB"}
}

func prove(c call) error {
	action, badAction := c.positive("action")
	turn, badTurn := c.positive("turn")
	job, badJob := c.newJob()
	if err := errors.Join(badAction, badTurn, badJob); err != nil {
		return err
	}
	if c.IsSet("phase") && c.String("phase") == "" {
		return usage("--phase needs a name")
	}
	match, err := readFile(c.Args().First(), readMatch)
	if err != nil {
		return err
	}
	selection := aggregator.Selection{Action: action, Turn: turn, Phase: c.String("phase")}
	if !c.IsSet("temporal") && !c.Bool("dry-run") {
		job.pipeline.Executor = localExecutor(&job.pipeline) // It can load keys during the replay.
	}
	plan, err := job.pipeline.NewPlan(c.Context.Context, c.games, match, selection)
	if err != nil {
		return about(c.Args().First(), err)
	}
	return job.run(plan)
}

// A job is a command's settings for proving, checked before any long work.
type job struct {
	call
	pipeline aggregator.Pipeline
	out      output
	started  time.Time
	skipped  []badFile
}

func (c call) newJob() (j *job, err error) {
	j = &job{call: c, started: time.Now()}
	if c.IsSet("pack") {
		j.pipeline.Packing = map[bool]aggregator.Packing{true: aggregator.PackAlways, false: aggregator.PackNever}[c.Bool("pack")]
	}
	if c.IsSet("max-memory") {
		limit, err := humanize.ParseBytes(c.String("max-memory"))
		if err != nil || limit == 0 || limit > math.MaxInt64 {
			return nil, usage("--max-memory needs a size such as 2GB or 1500MiB, not %.40q", c.String("max-memory"))
		}
		// Folds that fit are only half of it: garbage must be collected in time too.
		j.pipeline.MaxMemory = limit
		c.limitMemory(limit)
	}
	j.pipeline.ForWorkers = c.IsSet("temporal")
	j.out, err = c.optionalOutput()
	if err != nil {
		return nil, err
	}
	j.pipeline.Keys, err = c.keySet(false)
	return j, err
}

func (j *job) run(plan *aggregator.Plan) error {
	if j.Bool("dry-run") {
		return j.dryRun(plan)
	}
	store, err := j.openStore()
	held, besideServer := errors.AsType[*heldByServer](err)
	if besideServer {
		store, err = j.openStoreInMemory(held)
	}
	if err != nil {
		return err
	}
	result, _, err := j.prove(store, plan)
	if err == nil {
		result.Unstored = besideServer
		err = report(j.call, result, result.describe)
	}
	return errors.Join(err, store.Close())
}

// openStoreInMemory lets a job run while a server has the home's store.
func (j *job) openStoreInMemory(held *heldByServer) (*storage.Store, error) {
	if j.out == "" {
		return nil, held.advise("add -o FILE to prove without storing, or use another --home")
	}
	j.notice("This home's server has the store, so nothing is stored or reused, and an interrupted run starts again.")
	return storage.Open("store", storage.Options{FS: vfs.NewMem()})
}

// A subject is what a plan is of.
type subject struct {
	// Match is null for a tournament.
	Match   *game.Digest `json:"match"`
	Level   game.Level   `json:"level"`
	Matches int          `json:"match_count"`
	Skipped []badFile    `json:"skipped,omitzero"`
}

func (j *job) subjectOf(plan *aggregator.Plan) subject {
	s := subject{Level: plan.Level, Matches: len(plan.Claim.Matches), Skipped: j.skipped}
	if s.Matches == 1 {
		s.Match = &plan.Claim.Matches[0].Match
	}
	return s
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
	fmt.Fprintf(w, "Proved %s in %.1f s, from %s (%d reused) and %s: %d bytes of proof.\n", r.subject, r.Seconds,
		english.Plural(r.Leaves, "leaf", "leaves"), r.Reused, english.Plural(r.Folds, "fold", ""), r.Bytes)
	switch {
	case r.Unstored:
		fmt.Fprintf(w, "Written to %s, and not stored.\n", r.out)
	case r.out != "":
		fmt.Fprintf(w, "Stored as %s, and written to %s.\n", r.ID.Short(), r.out)
	default:
		fmt.Fprintf(w, "Stored as %s.\n", r.ID.Short())
	}
}

// prove proves a plan, stores the proof, and writes it out.
func (j *job) prove(store *storage.Store, plan *aggregator.Plan) (proveResult, storage.Record, error) {
	meter := newMeter(j.stderr)
	j.pipeline.Store = store
	j.pipeline.OnProgress = meter.showProving
	var run *aggregator.Result
	err := j.withExecutor(&j.pipeline, func() (err error) {
		run, err = j.pipeline.Prove(j.Context.Context, plan)
		return err
	})
	meter.stop()
	if err != nil {
		return proveResult{}, storage.Record{}, err
	}
	for _, d := range run.Damaged {
		kind := "leaf"
		if d.IsFold {
			kind = "fold"
		}
		j.notice("Redid the stored %s from action %d of match %.12s, which did not verify.", kind, d.Action, d.Match)
	}
	record, err := store.Save(plan, run.Proof)
	if err == nil {
		err = j.out.write(run.Proof)
	}
	result := proveResult{
		ID: record.ID, subject: j.subjectOf(plan), Leaves: run.Leaves.Total, Reused: run.Leaves.Reused,
		Folds: run.Folds.Total, Seconds: time.Since(j.started).Seconds(), out: j.out,
	}
	for _, proof := range run.Proof.Proofs {
		result.Bytes += len(proof)
	}
	return result, record, err
}

func (j *job) dryRun(plan *aggregator.Plan) error {
	e, err := j.pipeline.Estimate(plan)
	if err != nil {
		return err
	}
	result := struct {
		subject
		*aggregator.Estimate
	}{j.subjectOf(plan), e}
	return report(j.call, result, func(w io.Writer) {
		fmt.Fprintf(w, "To prove %s takes %s and %s, less any that are stored.\n", result.subject,
			english.Plural(e.Leaves, "leaf", "leaves"), english.Plural(e.Folds, "fold", ""))
		rows := [][]string{{"", "CIRCUIT", "PROOFS", "KEYS"}}
		for _, k := range e.Keys {
			state := "present"
			if !k.Present {
				state = "missing, about " + humanize.Bytes(k.DiskBytes)
			}
			if k.TableBytes > 0 {
				state += ", with tables of " + humanize.Bytes(k.TableBytes)
			}
			rows = append(rows, []string{"", k.Circuit, strconv.Itoa(k.Proofs), state})
		}
		printTable(w, rows)
		fmt.Fprintf(w, "It needs about %s of memory, and %s of disk for new keys.\n", humanize.Bytes(e.MemoryBytes), humanize.Bytes(e.DiskBytes))
	})
}
