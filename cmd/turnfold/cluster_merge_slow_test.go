//go:build slow

package main_test

import (
	"os"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
)

const (
	liftCircuitName = "lift/1"
	joinCircuitName = "join/1"
)

// Three workers are running before anyone has made the lift's keys. One has too little memory, and
// two have homes of their own. Those two are then given the keys, and must each make one lift.
func TestClusterMergesTwoProofs(t *testing.T) {
	temporal := startTemporal(t, anyFreePort)
	// The shared keys must not gain a lift, so this home makes its own.
	u := clusterUser{user: newUserWithoutKeys(t), temporal: temporal.address}
	for _, name := range []string{"1", "2"} {
		u.succeeds("simulate --actions 6 --seed " + name + " -o match" + name + ".json")
		u.succeeds("prove match" + name + ".json -o game" + name + ".json")
	}

	small := u.startWorker("--max-memory 800MB")
	small.waitForOutput("takes no lifts or joins, for lack of memory")
	var remotes []clusterUser
	var large []workerProcess
	for range 2 {
		remote := clusterUser{user: newUserWithoutKeys(t), temporal: temporal.address}
		worker := remote.startWorker("--max-memory 3GB")
		worker.waitForOutput("once its key set has their proving keys")
		remotes = append(remotes, remote)
		large = append(large, worker)
	}

	coordinator := launch(t, u.clusterCommand("merge game1.json game2.json -o merged.json"))
	coordinator.waitForOutput("No worker can merge")
	for _, remote := range remotes {
		u.check(os.Symlink(u.path("keys"), remote.path("keys")))
	}
	coordinator.waitUntil("two lifts at once", func() bool {
		return large[0].isProving(liftCircuitName) && large[1].isProving(liftCircuitName)
	})
	coordinator.waitForSuccess()

	for _, worker := range large {
		if lifts := worker.proofsMade(liftCircuitName); lifts != 1 {
			t.Errorf("a worker made %d lifts", lifts)
		}
	}
	if joins := large[0].proofsMade(joinCircuitName) + large[1].proofsMade(joinCircuitName); joins != 1 {
		t.Errorf("the workers made %d joins", joins)
	}
	if small.hasBegun(liftCircuitName) || small.hasBegun(joinCircuitName) {
		t.Error("the worker with too little memory merged")
	}
	u.succeeds("verify merged.json")
	merged, err := aggregator.ReadProof(strings.NewReader(u.read("merged.json")))
	u.check(err)
	if len(merged.Proofs) != 1 {
		t.Errorf("the file has %d proofs", len(merged.Proofs))
	}
}
