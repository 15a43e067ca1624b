package aggregator_test

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// liveBytes collects twice, since a pool keeps its contents through one cycle.
func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// A heapWatcher is an executor that proves nothing, and measures the heap at each call.
type heapWatcher struct {
	dryExecutor
	atLeaves, atFolds []int64
}

func (h *heapWatcher) ProveLeaves(
	ctx context.Context, circuit keys.Circuit, witnesses []game.Witness, done func(int, aggregator.Groth16) error,
) error {
	h.atLeaves = append(h.atLeaves, liveBytes())
	defer runtime.KeepAlive(witnesses)
	return h.dryExecutor.ProveLeaves(ctx, circuit, witnesses, done)
}

func (h *heapWatcher) ProveStep(
	ctx context.Context, s aggregator.Statement, children []aggregator.Child,
) (aggregator.Groth16, error) {
	h.atFolds = append(h.atFolds, liveBytes())
	return h.dryExecutor.ProveStep(ctx, s, children)
}

// A forgetfulStore keeps nothing, so that any growth of the heap is the pipeline's.
type forgetfulStore struct{}

func (forgetfulStore) Groth16(aggregator.Statement) (aggregator.Groth16, error)  { return nil, nil }
func (forgetfulStore) PutGroth16(aggregator.Statement, aggregator.Groth16) error { return nil }

func TestPipelineHoldsOneFoldsWitnesses(t *testing.T) {
	const folds = 10
	class := fold.Classes()[0]
	heap := new(heapWatcher)
	p := within(class)
	p.Store = forgetfulStore{}
	p.Executor = heap
	must(p.Prove(t.Context(), planOf(nimMatch(5, folds*class.Slots()), wholeGame)))

	// A fold's witnesses are let go just before it is made, which shows their size.
	last := len(heap.atFolds) - 1
	witnesses := heap.atLeaves[last] - heap.atFolds[last]
	growth := heap.atLeaves[last] - heap.atLeaves[1]
	if last != folds-1 || witnesses <= 0 || growth > 2*witnesses {
		t.Errorf("over %d folds the heap grew by %d bytes, and one's witnesses take %d", last+1, growth, witnesses)
	}
}

func witnessesOf(actions int) []game.Witness {
	var witnesses []game.Witness
	for _, transition := range transitionsOf(nimMatch(0, actions)) {
		witnesses = append(witnesses, transition.Witness)
	}
	return witnesses
}

func discardProof(int, aggregator.Groth16) error { return nil }

func TestProverLoadsItsKeyOnceAndKeepsNothingElse(t *testing.T) {
	circuit := keys.ActionCircuit(nim.Game)
	key := must(set.Ensure(t.Context(), circuit))
	loads := 0
	countLoad := func(string, time.Duration) { loads++ }
	local := &aggregator.Local{Keys: must(keys.Open(home, keys.Local, keys.Options{OnLoad: countLoad}))}
	var heap []int64
	for _, witness := range witnessesOf(10) {
		check(local.ProveLeaves(t.Context(), circuit, []game.Witness{witness}, discardProof))
		heap = append(heap, liveBytes())
	}
	// The least that a proof could leave behind is its solution: a number for each wire.
	solution := int64(fr.Bytes * key.Constraints)
	growth := heap[9] - heap[1]
	if loads != 1 || growth > 2*solution {
		t.Errorf("the key was loaded %d times, and eight proofs grew the heap by %d bytes", loads, growth)
	}
	runtime.KeepAlive(local)
}

func TestSimultaneousJobsTakeTurnsInLittleMemory(t *testing.T) {
	var mu sync.Mutex
	var stages []keys.Stage
	noteFirstAndLastStage := func(stage keys.Stage, _ time.Duration) {
		mu.Lock()
		defer mu.Unlock()
		if stage == snark.StageSolve || stage == snark.StageCheck {
			stages = append(stages, stage)
		}
	}
	options := keys.ProveOptions{Threads: 4, Trace: noteFirstAndLastStage}
	local := &aggregator.Local{Keys: set, MaxMemory: 1, Options: options}

	var proved atomic.Int32
	circuit := keys.ActionCircuit(nim.Game)
	var jobs sync.WaitGroup
	for job := range slices.Chunk(witnessesOf(4), 2) {
		jobs.Go(func() {
			check(local.ProveLeaves(t.Context(), circuit, job, func(int, aggregator.Groth16) error {
				proved.Add(1)
				return nil
			}))
		})
	}
	jobs.Wait()
	oneAtATime := slices.Repeat([]keys.Stage{snark.StageSolve, snark.StageCheck}, 4)
	if proved.Load() != 4 || !slices.Equal(stages, oneAtATime) {
		t.Errorf("%d proofs began and ended in the order %v", proved.Load(), stages)
	}
}

func TestTablesAreForecastAndThenMade(t *testing.T) {
	skipIfShort(t)
	p := aggregator.Pipeline{Keys: newKeySet(t)}
	forecast := func(actions int) aggregator.KeysNeeded { return must(p.Estimate(planOfLength(actions))).Keys[0] }
	circuit := keys.ActionCircuit(nim.Game)
	size := uint64(must(p.Keys.Prover(t.Context(), circuit)).TableBytes())

	short := forecast(keys.ProofsToMakeTables - 1)
	if short.TableBytes+short.DiskBytes != 0 {
		t.Errorf("a short match is to cost %+v", short)
	}
	long := forecast(keys.ProofsToMakeTables)
	if long.DiskBytes < size || long.TableBytes < size || long.TableBytes > size*11/10 {
		t.Errorf("tables of %d bytes are forecast as %+v", size, long)
	}

	local := &aggregator.Local{Keys: p.Keys, MaxMemory: 1e9}
	check(local.ProveLeaves(t.Context(), circuit, witnessesOf(keys.ProofsToMakeTables), discardProof))
	short = forecast(keys.ProofsToMakeTables - 1)
	if short.TableBytes < size || short.DiskBytes != 0 {
		t.Errorf("once the tables are made, a short match is to cost %+v", short)
	}
}
