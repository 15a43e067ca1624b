package storage_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/storage"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A job proves single actions of one match, which needs no fold.
type job struct {
	*testing.T
	pipeline aggregator.Pipeline
	match    *game.Match
}

func newJob(t *testing.T) job {
	set := must(keys.Open(t.TempDir(), keys.Local, keys.Options{}))
	played := must(game.Simulation{Game: nim.Game, Actions: 4}.Play(t.Context(), nil))
	return job{t, aggregator.Pipeline{Keys: set, Executor: &aggregator.Local{Keys: set}}, &played.Match}
}

func (j job) prove(s *storage.Store, action int) (*aggregator.Plan, *aggregator.Proof) {
	plan := must(aggregator.NewPlan(game.Games{nim.Game}, nil, j.match, aggregator.Selection{Action: action}))
	j.pipeline.Store = s
	return plan, must(j.pipeline.Prove(j.Context(), plan)).Proof
}

func TestRecordsAreFoundAndWhole(t *testing.T) {
	dir := t.TempDir()
	j := newJob(t)
	s := must(storage.Open(dir, storage.Options{}))
	plan, proof := j.prove(s, 1)
	first := must(s.Save(plan, proof))
	if found, err := s.Find(first.Match.String()[:5]); err != nil || found.ID != first.ID {
		t.Errorf("by its match: %v", err)
	}
	must(s.Save(j.prove(s, 1)))
	second := must(s.Save(j.prove(s, 2)))
	must(0, s.Close())

	s = must(storage.Open(dir, storage.Options{}))
	defer func() { must(0, s.Close()) }()
	if list := must(s.List()); len(list) != 2 || list[0].ID != first.ID || list[1].ID != second.ID {
		t.Errorf("the list is %+v", list)
	}
	found := must(s.Find(first.ID.Short()))
	if !bytes.Equal(must(must(s.Proof(found)).Marshal()), must(proof.Marshal())) || !bytes.Equal(must(must(s.Match(found)).Marshal()), must(j.match.Marshal())) {
		t.Error("the proof or the match has changed")
	}
	for prefix, want := range map[string]error{first.Match.String(): storage.ErrAmbiguous, "": storage.ErrNotFound, "xyz": storage.ErrNotFound} {
		if _, err := s.Find(prefix); !errors.Is(err, want) {
			t.Errorf("%q: got %v", prefix, err)
		}
	}
	if _, err := storage.Open(dir, storage.Options{}); !errors.Is(err, storage.ErrLocked) {
		t.Errorf("opened twice: got %v", err)
	}
}

func TestLaterFormatIsRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	db := must(pebble.Open(dir, &pebble.Options{FormatMajorVersion: pebble.FormatNewest}))
	must(0, errors.Join(db.Set([]byte("version"), []byte("3"), pebble.Sync), db.Close()))
	contents := func() map[string]string {
		files := map[string]string{}
		for _, path := range must(filepath.Glob(filepath.Join(dir, "*"))) {
			files[path] = string(must(os.ReadFile(path)))
		}
		return files
	}
	before := contents()
	if _, err := storage.Open(dir, storage.Options{}); !errors.Is(err, storage.ErrVersion) || !reflect.DeepEqual(contents(), before) {
		t.Errorf("got %v", err)
	}
}

// The power fails before each write in turn, and keeps any part of what is unsynced.
func TestPowerLossAtEveryWrite(t *testing.T) {
	j := newJob(t)
	scratch := must(storage.Open("", storage.Options{FS: vfs.NewMem()}))
	var plans []*aggregator.Plan
	var proofs []*aggregator.Proof
	for action := range 3 {
		plan, proof := j.prove(scratch, action+1)
		plans = append(plans, plan)
		proofs = append(proofs, proof)
	}
	must(0, scratch.Close())

	type crash struct {
		disk         *vfs.MemFS
		acknowledged int
	}
	crashes := make(chan crash, 10_000)
	acknowledged := new(atomic.Int32)
	disk := vfs.NewCrashableMem()
	watched := errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		for _, percent := range []int{0, 25, 50, 50, 75, 100} {
			if op.Kind.ReadOrWrite() == errorfs.OpIsWrite {
				before := int(acknowledged.Load())
				random := rand.New(rand.NewPCG(uint64(len(crashes)), 0))
				crashes <- crash{disk.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: percent, RNG: random}), before}
			}
		}
		return nil
	}))
	for i, proof := range proofs {
		s := must(storage.Open("home/store", storage.Options{FS: watched}))
		must(0, s.PutGroth16(proof.Statements[0], proof.Proofs[0]))
		acknowledged.Add(1)
		must(s.Save(plans[i], proof))
		acknowledged.Add(1)
		must(0, s.Close())
	}
	close(crashes)
	if len(crashes) < 50 {
		t.Fatalf("only %d crashes", len(crashes))
	}

	for c := range crashes {
		s, err := storage.Open("home/store", storage.Options{FS: c.disk})
		if err != nil {
			t.Fatalf("after %d writes: %v", c.acknowledged, err)
		}
		records := must(s.List())
		for i, proof := range proofs {
			if leaf := must(s.Groth16(proof.Statements[0])); !bytes.Equal(leaf, proof.Proofs[0]) && (leaf != nil || c.acknowledged > 2*i) {
				t.Fatalf("after %d writes, leaf %d is lost or torn", c.acknowledged, i)
			}
			at := slices.IndexFunc(records, func(r storage.Record) bool { return r.FirstAction == i+1 })
			if at >= 0 {
				must(s.Proof(records[at]))
				must(s.Match(records[at]))
			} else if c.acknowledged > 2*i+1 {
				t.Fatalf("after %d writes, record %d is lost", c.acknowledged, i)
			}
		}
		must(0, s.Close())
	}
}
