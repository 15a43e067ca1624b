package aggregator_test

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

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

// A gauge is an executor that proves nothing, and weighs the heap at each fold.
type gauge struct {
	dryExecutor
	atLeaves, atFolds []int64
}

func (g *gauge) ProveLeaves(ctx context.Context, c keys.Circuit, w []game.Witness, done func(int, aggregator.Groth16) error) error {
	g.atLeaves = append(g.atLeaves, liveBytes())
	defer runtime.KeepAlive(w)
	return g.dryExecutor.ProveLeaves(ctx, c, w, done)
}

func (g *gauge) ProveStep(ctx context.Context, s aggregator.Statement, leaves []aggregator.Child) (aggregator.Groth16, error) {
	g.atFolds = append(g.atFolds, liveBytes())
	return g.dryExecutor.ProveStep(ctx, s, leaves)
}

// A forgetfulStore leaves the heap to the pipeline.
type forgetfulStore struct{}

func (forgetfulStore) Groth16(aggregator.Statement) (aggregator.Groth16, error)  { return nil, nil }
func (forgetfulStore) PutGroth16(aggregator.Statement, aggregator.Groth16) error { return nil }

func TestPipelineHoldsOneFoldsWitnesses(t *testing.T) {
	const folds = 10
	class := fold.Classes()[0]
	g := new(gauge)
	p := within(class)
	p.Store = forgetfulStore{}
	p.Executor = g
	must(p.Prove(t.Context(), planOf(nimMatch(5, folds*class.Slots()), aggregator.Selection{})))

	// A fold's witnesses are let go just before it is made, which shows their size.
	last := len(g.atFolds) - 1
	witnesses := g.atLeaves[last] - g.atFolds[last]
	growth := g.atLeaves[last] - g.atLeaves[1]
	if last != folds-1 || witnesses <= 0 || growth > 2*witnesses {
		t.Errorf("over %d folds the heap grew by %d bytes, and one's witnesses take %d", last+1, growth, witnesses)
	}
}

func witnessesOf(t *testing.T, actions int) (witnesses []game.Witness) {
	must(game.Simulation{Game: nim.Game, Actions: actions}.Play(t.Context(), func(step *game.Transition) error {
		witnesses = append(witnesses, step.Witness)
		return nil
	}))
	return witnesses
}

func TestProverLoadsItsKeyOnceAndKeepsNothingElse(t *testing.T) {
	circuit := keys.ActionCircuit(nim.Game)
	loads := 0
	key := must(set.Ensure(t.Context(), circuit))
	local := &aggregator.Local{Keys: must(keys.Open(home, keys.Local, keys.Options{OnLoad: func(string, time.Duration) { loads++ }}))}
	var heap []int64
	for _, witness := range witnessesOf(t, 10) {
		must(0, local.ProveLeaves(t.Context(), circuit, []game.Witness{witness}, func(int, aggregator.Groth16) error { return nil }))
		heap = append(heap, liveBytes())
	}
	// The least that a proof could leave behind is its solution: a number for each wire.
	if growth, solution := heap[9]-heap[1], int64(32*key.Constraints); loads != 1 || growth > 2*solution {
		t.Errorf("the key was loaded %d times, and eight proofs grew the heap by %d bytes", loads, growth)
	}
	runtime.KeepAlive(local)
}

func TestSimultaneousJobsTakeTurnsInLittleMemory(t *testing.T) {
	var mu sync.Mutex
	var stages []keys.Stage
	local := &aggregator.Local{Keys: set, MaxMemory: 1, Options: keys.ProveOptions{Threads: 4, Trace: func(stage keys.Stage, _ time.Duration) {
		mu.Lock()
		defer mu.Unlock()
		if stage == snark.StageSolve || stage == snark.StageCheck {
			stages = append(stages, stage)
		}
	}}}
	var jobs sync.WaitGroup
	var proved atomic.Int32
	for job := range slices.Chunk(witnessesOf(t, 4), 2) {
		jobs.Go(func() {
			must(0, local.ProveLeaves(t.Context(), keys.ActionCircuit(nim.Game), job, func(int, aggregator.Groth16) error {
				proved.Add(1)
				return nil
			}))
		})
	}
	jobs.Wait()
	if proved.Load() != 4 || !slices.Equal(stages, slices.Repeat([]keys.Stage{snark.StageSolve, snark.StageCheck}, 4)) {
		t.Errorf("%d proofs began and ended in the order %v", proved.Load(), stages)
	}
}

func TestTablesAreForecastAndThenMade(t *testing.T) {
	p := aggregator.Pipeline{Keys: must(keys.Open(t.TempDir(), keys.Local, keys.Options{}))}
	leafOf := func(actions int) aggregator.KeysNeeded {
		return must(p.Estimate(planOf(nimMatch(1, actions), aggregator.Selection{}))).Keys[0]
	}
	circuit := keys.ActionCircuit(nim.Game)
	size := uint64(must(p.Keys.Prover(t.Context(), circuit)).TableBytes())
	if short := leafOf(keys.ProofsToMakeTables - 1); short.TableBytes+short.DiskBytes != 0 {
		t.Errorf("a short match is to cost %+v", short)
	}
	if long := leafOf(keys.ProofsToMakeTables); long.DiskBytes < size || long.TableBytes < size || long.TableBytes > size*11/10 {
		t.Errorf("tables of %d bytes are forecast as %+v", size, long)
	}

	local := &aggregator.Local{Keys: p.Keys, MaxMemory: 1e9}
	witnesses := witnessesOf(t, keys.ProofsToMakeTables)
	must(0, local.ProveLeaves(t.Context(), circuit, witnesses, func(int, aggregator.Groth16) error { return nil }))
	if after := leafOf(keys.ProofsToMakeTables - 1); after.TableBytes < size || after.DiskBytes != 0 {
		t.Errorf("once the tables are made, a short match is to cost %+v", after)
	}
}
