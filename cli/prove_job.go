package cli

import (
	"errors"
	"math"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/dustin/go-humanize"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

// A job is a command's settings for proving, checked before any long work.
type job struct {
	call
	pipeline aggregator.Pipeline
	out      output
	started  time.Time
	skipped  []badFile
	// isMerge holds for the command that merges whatever its flags are.
	isMerge bool
}

func (c call) newJob() (*job, error) {
	started := time.Now()
	maxMemory, err := c.maxMemoryFlag()
	if err != nil {
		return nil, err
	}
	if maxMemory != 0 {
		// It is not enough to choose folds that fit. Garbage must be collected in time too.
		c.limitMemory(maxMemory)
	}
	out, err := c.optionalOutput()
	if err != nil {
		return nil, err
	}
	set, err := c.keySet(false)
	if err != nil {
		return nil, err
	}
	pipeline := aggregator.Pipeline{
		Keys:       set,
		Packing:    c.packing(),
		Shape:      c.shape(),
		MaxMemory:  maxMemory,
		ForWorkers: c.IsSet("temporal"),
	}
	return &job{call: c, pipeline: pipeline, out: out, started: started}, nil
}

// maxMemoryFlag returns the bytes of --max-memory, or 0 if it is not set.
func (c call) maxMemoryFlag() (uint64, error) {
	if !c.IsSet("max-memory") {
		return 0, nil
	}
	text := c.String("max-memory")
	limit, err := humanize.ParseBytes(text)
	if err != nil || limit == 0 || limit > math.MaxInt64 {
		return 0, usage("--max-memory needs a size such as 2GB or 1500MiB, not %.40q", text)
	}
	return limit, nil
}

func (c call) packing() aggregator.Packing {
	switch {
	case !c.IsSet("pack"):
		return aggregator.PackIfLong
	case c.Bool("pack"):
		return aggregator.PackAlways
	}
	return aggregator.PackNever
}

// ownVerifier has the keys that the job proves with.
func (j *job) ownVerifier() aggregator.Verifier {
	return aggregator.Verifier{Games: j.games, Keys: j.pipeline.Keys.Verifier()}
}

// shape lets --tree stand for --merge too, since a tree ends in one proof.
func (c call) shape() aggregator.Shape {
	switch {
	case c.Bool("tree"):
		return aggregator.Tree
	case c.Bool("merge"):
		return aggregator.Merged
	}
	return aggregator.Flat
}

// run proves a plan in the home's store and reports on it, or with --dry-run says what that takes.
func (j *job) run(plan *aggregator.Plan) error {
	if j.Bool("dry-run") {
		return j.dryRun(plan)
	}
	if err := j.checkMergeKeys(plan); err != nil {
		return err
	}
	store, err := j.openStore()
	held, isBesideServer := errors.AsType[*heldByServer](err)
	if isBesideServer {
		store, err = j.openStoreInMemory(held)
	}
	if err != nil {
		return err
	}
	result, _, err := j.prove(store, plan)
	if err == nil {
		result.Unstored = isBesideServer
		err = report(j.call, result, result.describe)
	}
	closeErr := store.Close()
	return errors.Join(err, closeErr)
}

// openStoreInMemory lets a job run while a server has the home's store.
func (j *job) openStoreInMemory(held *heldByServer) (*storage.Store, error) {
	if j.out == "" {
		return nil, held.advise("add -o FILE to prove without storing, or use another --home")
	}
	j.notice("This home's server has the store, so nothing is stored or reused, and an interrupted run starts again.")
	return storage.Open("store", storage.Options{FS: vfs.NewMem()})
}

// prove proves a plan, stores the proof, and writes it out.
func (j *job) prove(store *storage.Store, plan *aggregator.Plan) (proveResult, storage.Record, error) {
	proved, err := j.proveWithMeter(store, plan)
	if err != nil {
		return proveResult{}, storage.Record{}, err
	}
	for _, damage := range proved.Damaged {
		j.notice("Redid the stored %s, which did not verify.", damage)
	}
	record, err := store.Save(plan, proved.Proof, proved.Levels...)
	if err != nil {
		return proveResult{}, storage.Record{}, err
	}
	if err := j.out.write(proved.Proof); err != nil {
		return proveResult{}, storage.Record{}, err
	}
	result := proveResult{
		ID:          record.ID,
		subject:     j.subjectOf(plan),
		Leaves:      proved.Counts[keys.RoleLeaf].Total,
		Reused:      proved.Counts[keys.RoleLeaf].Reused,
		Folds:       proved.Counts[keys.RoleFold].Total,
		Lifts:       proved.Counts[keys.RoleLift].Total,
		ReusedLifts: proved.Counts[keys.RoleLift].Reused,
		Joins:       proved.Counts[keys.RoleJoin].Total,
		Seconds:     time.Since(j.started).Seconds(),
		out:         j.out,
	}
	for _, level := range proved.Levels {
		result.countLevel(level.Plan.Level)
	}
	for _, proof := range proved.Proof.Proofs {
		result.Bytes += len(proof)
	}
	return result, record, nil
}

// proveWithMeter runs the pipeline on the chosen executor, and shows its progress.
func (j *job) proveWithMeter(store *storage.Store, plan *aggregator.Plan) (*aggregator.Result, error) {
	meter := newMeter(j.stderr)
	defer meter.stop()
	j.pipeline.Store = store
	j.pipeline.OnProgress = meter.showProving
	var proved *aggregator.Result
	err := j.withExecutor(&j.pipeline, func() (err error) {
		proved, err = j.pipeline.Prove(j.Context.Context, plan)
		return err
	})
	return proved, err
}

func (j *job) dryRun(plan *aggregator.Plan) error {
	estimate, err := j.pipeline.Estimate(plan)
	if err != nil {
		return err
	}
	if err := j.requireOwnMergeKeys(); err != nil && estimate.Lifts > 0 {
		j.notice("As it is, this would fail with %v.", err)
	}
	result := dryRunResult{j.subjectOf(plan), estimate}
	return report(j.call, result, result.describe)
}

func (j *job) subjectOf(plan *aggregator.Plan) subject {
	s := subject{Level: plan.Level, Matches: len(plan.Claim.Matches), Skipped: j.skipped}
	if s.Matches == 1 {
		match := plan.Claim.Matches[0]
		s.Match = &match.Match
		s.actions = describeActions(match.Summary)
	}
	return s
}
