package storage_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

// A provedAction is the proof of one action, which needs no fold.
type provedAction struct {
	plan  *aggregator.Plan
	proof *aggregator.Proof
}

// An actionProver proves single actions of one match.
type actionProver struct {
	t        *testing.T
	pipeline aggregator.Pipeline
	match    *game.Match
}

func newActionProver(t *testing.T) actionProver {
	set := must(keys.Open(t.TempDir(), keys.Local, keys.Options{}))
	played := must(game.Simulation{Game: nim.Game, Actions: 4}.Play(t.Context(), nil))
	pipeline := aggregator.Pipeline{Keys: set, Executor: &aggregator.Local{Keys: set}}
	return actionProver{t: t, pipeline: pipeline, match: &played.Match}
}

func (p actionProver) prove(s *storage.Store, action int) provedAction {
	plan := must(aggregator.NewPlan(game.Games{nim.Game}, nil, p.match, aggregator.Selection{Action: action}))
	p.pipeline.Store = s
	result := must(p.pipeline.Prove(p.t.Context(), plan))
	return provedAction{plan: plan, proof: result.Proof}
}

func (a provedAction) save(s *storage.Store) storage.Record { return must(s.Save(a.plan, a.proof)) }

// fileOf returns the text of a proof or a match.
func fileOf(value interface{ Marshal() ([]byte, error) }) string {
	return string(must(value.Marshal()))
}

func TestRecordsAreFoundAndWhole(t *testing.T) {
	dir := t.TempDir()
	prover := newActionProver(t)
	s := must(storage.Open(dir, storage.Options{}))
	proved := prover.prove(s, 1)
	first := proved.save(s)
	if found, err := s.Find(first.Match.String()[:5]); err != nil || found.ID != first.ID {
		t.Errorf("by its match: %v", err)
	}
	prover.prove(s, 1).save(s) // This must add no record.
	second := prover.prove(s, 2).save(s)
	check(s.Close())

	s = must(storage.Open(dir, storage.Options{}))
	defer func() { check(s.Close()) }()
	if list := must(s.List()); len(list) != 2 || list[0].ID != first.ID || list[1].ID != second.ID {
		t.Errorf("the list is %+v", list)
	}
	found := must(s.Find(first.ID.Short()))
	if fileOf(must(s.Proof(found))) != fileOf(proved.proof) {
		t.Error("the proof has changed")
	}
	if fileOf(must(s.Match(found))) != fileOf(prover.match) {
		t.Error("the match has changed")
	}
	wrongIDs := map[string]error{
		first.Match.String(): storage.ErrAmbiguous,
		"":                   storage.ErrNotFound,
		"xyz":                storage.ErrNotFound,
	}
	for prefix, want := range wrongIDs {
		if _, err := s.Find(prefix); !errors.Is(err, want) {
			t.Errorf("%q: got %v", prefix, err)
		}
	}
	if _, err := storage.Open(dir, storage.Options{}); !errors.Is(err, storage.ErrLocked) {
		t.Errorf("opened twice: got %v", err)
	}
}

// nestedDir needs a parent to be made too, which must also survive a loss of power.
const nestedDir = "home/store"

// The power fails before each write in turn, and keeps any part of what is unsynced.
func TestPowerLossAtEveryWrite(t *testing.T) {
	prover := newActionProver(t)
	scratch := must(openOn(vfs.NewMem()))
	var actions []provedAction
	for action := 1; action <= 3; action++ {
		actions = append(actions, prover.prove(scratch, action))
	}
	check(scratch.Close())

	var log crashLog
	disk := log.watch(vfs.NewCrashableMem(), 0, 25, 50, 50, 75, 100)
	for _, action := range actions {
		s := must(storage.Open(nestedDir, storage.Options{FS: disk}))
		check(s.PutGroth16(action.proof.Statements[0], action.proof.Proofs[0]))
		log.acknowledge()
		action.save(s)
		log.acknowledge()
		check(s.Close())
	}
	if len(log.crashes) < 50 {
		t.Fatalf("only %d crashes", len(log.crashes))
	}
	for _, c := range log.crashes {
		expectAcknowledgedWrites(t, c, actions)
	}
}

// expectAcknowledgedWrites takes each action to have had two writes: its leaf, and then its record.
// A write that was not acknowledged may be absent, but never torn.
func expectAcknowledgedWrites(t *testing.T, c crash, actions []provedAction) {
	t.Helper()
	s, err := storage.Open(nestedDir, storage.Options{FS: c.disk})
	if err != nil {
		t.Fatalf("after %d writes: %v", c.acknowledged, err)
	}
	defer func() { check(s.Close()) }()
	records := must(s.List())
	for i, action := range actions {
		needsLeaf := c.acknowledged > 2*i
		leaf := must(s.Groth16(action.proof.Statements[0]))
		if (needsLeaf || leaf != nil) && !bytes.Equal(leaf, action.proof.Proofs[0]) {
			t.Fatalf("after %d writes, leaf %d is lost or torn", c.acknowledged, i)
		}

		needsRecord := c.acknowledged > 2*i+1
		at := slices.IndexFunc(records, func(r storage.Record) bool { return r.FirstAction == i+1 })
		if at >= 0 {
			must(s.Proof(records[at]))
			must(s.Match(records[at]))
		} else if needsRecord {
			t.Fatalf("after %d writes, record %d is lost", c.acknowledged, i)
		}
	}
}
