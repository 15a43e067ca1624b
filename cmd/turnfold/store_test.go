package main_test

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2"

	"github.com/turnfold/turnfold/client"
)

func TestDamagedStoredProofIsRedoneAlone(t *testing.T) {
	skipIfShort(t, "it makes two folds")
	t.Parallel()
	u := newUser(t)
	u.succeeds("simulate --actions 3 -o match.json")
	id := storedID(t, u.succeeds("prove match.json", "(0 reused)"))
	export := "export " + id + " -o proof.json"

	// The fold and one leaf are made again, and the other two leaves are reused.
	u.rewriteRow("fold/", withDamagedByte)
	u.rewriteRow("leaf/", withDamagedByte)
	u.succeeds("prove match.json",
		"stored fold from action 1 of match", "stored leaf from action", "3 leaves (2 reused)")

	// The proof's file is put together again from the stored fold.
	u.rewriteRow("proof/", withDamagedByte)
	u.exits(statusMachine, export, "damaged at proof/"+id)
	u.exits(statusMachine, "check", "damaged at proof/"+id)
	out := u.succeeds("prove match.json", "(3 reused)")
	if strings.Contains(out, "Folding") {
		t.Errorf("it folded again to mend the proof's file:\n%s", out)
	}
	u.succeeds(export)
	u.succeeds("verify proof.json")
}

// Package storage tries far more kinds of damage. This is what a user sees of it.
func TestStoreIsWholeOrRefusedAfterAnyFileIsChangedOrLost(t *testing.T) {
	skipIfShort(t, "it proves three actions, and opens dozens of stores")
	t.Parallel()
	current := newUser(t)
	current.succeeds("simulate --actions 3 -o match.json")
	for action := 1; action <= 3; action++ {
		current.succeeds(fmt.Sprintf("prove match.json --action %d", action))
	}

	for _, u := range []user{current, newVersion1User(t)} {
		intact := u.storeFiles()
		wholeList := u.withStoreOf(intact).succeeds("list --json")
		for name, contents := range intact {
			lost := maps.Clone(intact)
			delete(lost, name)
			u.expectWholeOrRefused(name+" lost", lost, wholeList)

			if contents == "" {
				contents = "x" // An empty file has no byte to damage, so it gains one.
			}
			changed := maps.Clone(intact)
			changed[name] = withDamagedByte(contents)
			u.expectWholeOrRefused(name+" changed", changed, wholeList)
		}
	}
}

// expectWholeOrRefused lists a store of the given files. The list must be whole, or else the
// store must be refused in a short message and left as it was.
func (u user) expectWholeOrRefused(damage string, files map[string]string, wholeList string) {
	u.Helper()
	const maxRefusalBytes = 800
	owner := u.withStoreOf(files)
	list := owner.command("list --json")
	stdout, _ := list.Output() // The status is judged below.
	out := string(stdout)
	status := list.ProcessState.ExitCode()
	if status == statusOK && out == wholeList {
		return
	}
	isRefused := status == statusMachine && strings.Contains(out, `"damaged_store"`) && len(out) < maxRefusalBytes
	if !isRefused {
		u.Errorf("with %s, the status is %d: %.1000s", damage, status, out)
	}
	if !maps.Equal(owner.storeFiles(), files) {
		u.Errorf("with %s, the refused store has changed", damage)
	}
}

func TestTableDamagedUnderAServerFailsOnlyWhatNeedsIt(t *testing.T) {
	t.Parallel()
	u := newVersion1User(t).withHome("restored")
	u.succeeds("restore backup.zip")
	u.succeeds("list")
	u.padAroundProofs()
	server := u.serve()
	u.succeeds("backup -o good.zip")

	u.rewriteTables(func(contents string) string {
		return strings.Repeat("\x01", len(contents))
	})

	_, err := server.proverClient().JobProof(t.Context(), parseDigest(t, wonMatch))
	refusal, isRefusal := errors.AsType[*client.Error](err)
	if !isRefusal || refusal.Status != http.StatusInternalServerError {
		t.Errorf("the damaged proof gives %v", err)
	}

	// The server goes on answering with what it has in memory.
	u.succeeds("competition show cup")
	fetch(t, server.url+"/healthz")

	u.exits(statusMachine, "check", ".sst", "damaged")
	u.exits(statusMachine, "backup -o good.zip", "no backup was written", ".sst")
}

// padAroundProofs adds rows that sort just before and after the stored proofs. That keeps the
// proofs out of the blocks that a server reads, and caches, as it starts.
func (u user) padAroundProofs() {
	u.Helper()
	const (
		rowsOnEachSide = 20
		rowBytes       = 1000
	)
	db := u.openPebble()
	for i := range rowsOnEachSide {
		for _, prefix := range []string{"p-before-proof/", "s-after-proof/"} {
			key := fmt.Append(nil, prefix, i)
			u.check(db.Set(key, make([]byte, rowBytes), pebble.NoSync))
		}
	}
	u.check(db.Compact(u.Context(), []byte("a"), []byte("z"), false))
	u.check(db.Close())
}

func TestLaterStoreIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	t.Run("a later version of the store", func(t *testing.T) {
		u := newVersion1User(t)
		u.rewriteRow("version", func(string) string { return "3" })
		u.expectStoreRefusedUntouched("use the release that wrote it")
	})
	t.Run("a later version of Pebble", func(t *testing.T) {
		u := newVersion1User(t)
		// Pebble keeps the version of its format as the extension of a marker file.
		marker := u.findOne("home/store/marker.format-version.*")
		laterMarker := strings.TrimSuffix(marker, filepath.Ext(marker)) + ".099"
		u.check(os.Rename(marker, laterMarker))
		u.expectStoreRefusedUntouched("version 99; use the release")
	})
}

func (u user) expectStoreRefusedUntouched(refusal string) {
	u.Helper()
	before := u.storeFiles()
	for _, line := range []string{"list", "prove arena.json", "prune", "check", "backup -o out.zip", serveCommand} {
		u.exits(statusMachine, line, refusal)
	}
	if !maps.Equal(u.storeFiles(), before) {
		u.Errorf("a store that is refused with %q has changed", refusal)
	}
}
