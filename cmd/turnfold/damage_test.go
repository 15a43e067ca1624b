package main_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
)

// inverted returns a copy of data with its middle byte inverted.
func inverted(data []byte) []byte {
	data = slices.Clone(data)
	data[len(data)/2] ^= 0xff
	return data
}

func (d desk) only(pattern string) string {
	d.Helper()
	found, err := filepath.Glob(filepath.Join(d.dir, pattern))
	d.check(err)
	if len(found) != 1 {
		d.Fatalf("%s matches %v", pattern, found)
	}
	name, err := filepath.Rel(d.dir, found[0])
	d.check(err)
	return name
}

func TestEachKindOfBadFileIsNamedInOneLine(t *testing.T) {
	t.Parallel()
	d := version1(t)
	const standings = "tournament standings audit/proofs --keys audit/keys.json"
	for _, c := range []struct {
		pattern, line string
		status        int
	}{
		{"script.json", "play script.json -o out.json", 2},
		{"arena.json", "replay arena.json", 2},
		{"game.json", "verify game.json", 2},
		{"keys.json", "verify game.json --keys keys.json", 2},
		{"squares.tar", "keys import squares.tar --keyset new", 2},
		{"ceremony/001-*", "ceremony verify ceremony", 2},
		{"backup.zip", "restore backup.zip", 2},
		{"bench.json", "bench show bench.json", 2},
		{"audit/counted.json", standings + " --counted audit/counted.json", 2},
		{"audit/roster.csv", standings + " --roster audit/roster.csv", 2},
		{"home/players/red.json", "match show compass.json --as red", 2},
		{"home/keys/sets/local.json", "verify game.json", 3},
		{"home/keys/files/1cf910b8*", "verify game.json", 3},
		{"home/matches/9c2ca18d*/*", "match show compass.json --as red", 3},
	} {
		name := d.only(c.pattern)
		at := d
		if strings.HasPrefix(c.line, "restore") {
			at.home = "empty"
		}
		intact := d.read(name)
		other := d.read("wolf.json")
		if name == "arena.json" {
			other = d.read("game.json")
		}
		for how, data := range map[string][]byte{"empty": nil, "cut": intact[:len(intact)/3], "altered": inverted(intact), "of another kind": other} {
			d.write(name, string(data))
			cmd := at.command(c.line)
			out, _ := cmd.CombinedOutput()
			isOneLine := bytes.HasPrefix(out, []byte("turnfold: ")) && bytes.Count(out, []byte("\n")) == 1
			if cmd.ProcessState.ExitCode() != c.status || !isOneLine || !bytes.Contains(out, []byte(filepath.Base(name))) {
				t.Errorf("with %s %s, the status is %d: %.300s", name, how, cmd.ProcessState.ExitCode(), out)
			}
		}
		d.write(name, string(intact))
	}
}

// rewrite changes the first value in the store whose key has a prefix.
func (d desk) rewrite(prefix string, change func([]byte) []byte) {
	d.Helper()
	db, err := pebble.Open(filepath.Join(d.home, "store"), new(pebble.Options))
	d.check(err)
	rows, err := db.NewIter(nil)
	d.check(err)
	if !rows.SeekGE([]byte(prefix)) || !bytes.HasPrefix(rows.Key(), []byte(prefix)) {
		d.Fatalf("the store has nothing under %s", prefix)
	}
	d.check(errors.Join(db.Set(rows.Key(), change(rows.Value()), pebble.Sync), rows.Close(), db.Close()))
}

func TestDamagedStoredProofIsRedoneAlone(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.expect(0, "simulate --actions 3 -o match.json")
	_, id, _ := strings.Cut(d.expect(0, "prove match.json", "(0 reused)"), "Stored as ")
	export := fmt.Sprintf("export %.12s -o proof.json", id)

	d.rewrite("fold/", inverted)
	d.rewrite("leaf/", inverted)
	d.expect(0, "prove match.json", "stored fold from action 1 of match", "stored leaf from action", "3 leaves (2 reused)")

	d.rewrite("proof/", inverted)
	d.expect(3, export, fmt.Sprintf("damaged at proof/%.12s", id))
	d.expect(3, "check", fmt.Sprintf("damaged at proof/%.12s", id))
	if out := d.expect(0, "prove match.json", "(3 reused)"); strings.Contains(out, "Folding") {
		t.Errorf("it folded again to mend the proof's file:\n%s", out)
	}
	d.expect(0, export)
	d.expect(0, "verify proof.json")
}

// storeFiles returns the contents of the store's files, but for its lock, which holds nothing.
func (d desk) storeFiles() map[string]string {
	d.Helper()
	dir := filepath.Join(d.home, "store")
	files := map[string]string{}
	entries, err := os.ReadDir(dir)
	d.check(err)
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		d.check(err)
		files[entry.Name()] = string(data)
	}
	delete(files, "LOCK")
	return files
}

// withStoreOf returns a desk in a new home whose store has these files.
func (d desk) withStoreOf(files map[string]string) desk {
	home := d.TempDir()
	other := desk{d.T, home, home}
	d.check(os.Mkdir(filepath.Join(home, "store"), 0o700))
	for name, text := range files {
		other.write(filepath.Join("store", name), text)
	}
	return other
}

// Package storage tries far more kinds of damage. This is what a user sees of it.
func TestStoreIsWholeOrRefusedAfterAnyFileIsChangedOrLost(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.expect(0, "simulate --actions 3 -o match.json")
	for action := range 3 {
		d.expect(0, fmt.Sprint("prove match.json --action ", action+1))
	}
	for _, original := range []desk{d, version1(t)} {
		intact := original.storeFiles()
		want := d.withStoreOf(intact).expect(0, "list --json")
		for name, text := range intact {
			lost := maps.Clone(intact)
			changed := maps.Clone(intact)
			delete(lost, name)
			changed[name] = string(inverted([]byte(cmp.Or(text, "x"))))
			for how, files := range map[string]map[string]string{"lost": lost, "changed": changed} {
				at := d.withStoreOf(files)
				cmd := at.command("list --json")
				out, _ := cmd.Output()
				status := cmd.ProcessState.ExitCode()
				isWhole := status == 0 && string(out) == want
				isRefused := status == 3 && bytes.Contains(out, []byte(`"damaged_store"`)) && len(out) < 800
				if !isWhole && (!isRefused || !maps.Equal(at.storeFiles(), files)) {
					t.Errorf("with %s %s, the status is %d: %.1000s", name, how, status, out)
				}
			}
		}
	}
}

func TestDamageIsNamedAndNeverBackedUp(t *testing.T) {
	t.Parallel()
	d := version1(t)
	before := d.storeFiles()
	d.expect(0, "check", "no damage")
	if !maps.Equal(d.storeFiles(), before) {
		t.Error("check changed the store")
	}
	d.expect(0, "backup -o good.zip")
	good := d.read("good.zip")

	var names []string
	for _, pattern := range []string{"keys/files/1cf910b8*", "matches/9c2ca18d*/*", "players/blue.json"} {
		name := d.only("home/" + pattern)
		d.write(name, string(inverted(d.read(name))))
		names = append(names, filepath.Base(name))
		d.expect(3, "check", names...)
		d.expect(3, "backup -o good.zip", names...)
	}
	for name, text := range d.storeFiles() {
		if filepath.Ext(name) == ".sst" {
			d.write("home/store/"+name, string(inverted([]byte(text))))
			names = append(names, name)
		}
	}
	d.expect(3, "check --json", append(names, `"damaged_home"`, "in 4 places")...)
	for _, line := range []string{"backup -o good.zip", "prune", serveLine} {
		d.expect(3, line, names[len(names)-1], "damaged", "restore a backup")
	}
	if !bytes.Equal(d.read("good.zip"), good) {
		t.Error("the last good backup was replaced")
	}
}

func TestCommandsBesideAServer(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.expect(0, "simulate --actions 3 -o match.json")
	_, id, _ := strings.Cut(d.expect(0, "prove match.json --action 1"), "Stored as ")
	list := d.expect(0, "list")

	_, url := d.serve()
	d.expect(0, "list", list)
	d.expect(0, fmt.Sprintf("show %.12s", id), "of level action")
	d.expect(0, fmt.Sprintf("export %.12s -o first.json", id))
	d.expect(0, "prove match.json --action 2 -o second.json", "not stored")
	d.expect(0, "verify first.json second.json --level action")
	d.expect(0, "check", "no damage")
	d.expect(3, "prove match.json --action 2 --json", `"store_locked"`, "add -o FILE")
	d.expect(3, "prune --json", `"store_locked"`, url, "stop the server")
}

func TestTableDamagedUnderAServerFailsOnlyWhatNeedsIt(t *testing.T) {
	t.Parallel()
	d := desk{t, version1(t).dir, filepath.Join(t.TempDir(), "restored")}
	d.expect(0, "restore backup.zip")
	// Padding keeps the job's proof out of the blocks that a server reads, and caches, as it starts.
	d.expect(0, "list")
	db, err := pebble.Open(filepath.Join(d.home, "store"), new(pebble.Options))
	d.check(err)
	for i := range 20 {
		for _, side := range []string{"p-before-proof/", "s-after-proof/"} {
			d.check(db.Set(fmt.Append(nil, side, i), make([]byte, 1000), pebble.NoSync))
		}
	}
	d.check(errors.Join(db.Compact(t.Context(), []byte("a"), []byte("z"), false), db.Close()))
	url := d.listen(d.command(serveLine))
	d.expect(0, "backup -o good.zip")
	for name, text := range d.storeFiles() {
		if filepath.Ext(name) == ".sst" {
			d.check(os.WriteFile(filepath.Join(d.home, "store", name), bytes.Repeat([]byte{1}, len(text)), 0o600))
		}
	}
	api, err := client.New(url)
	d.check(err)
	api.Token = proverToken
	var match game.Digest
	d.check(match.UnmarshalText([]byte("1263f5c8f6f1d5326af75c3a9141f2ba85093b98078a87fd300726d414180e04")))
	_, err = api.JobProof(t.Context(), match)
	if refusal, ok := errors.AsType[*client.Error](err); !ok || refusal.Status != http.StatusInternalServerError {
		t.Errorf("the damaged proof gives %v", err)
	}
	d.expect(0, "competition show cup")
	fetch(t, url+"/healthz")
	d.expect(3, "check", ".sst", "damaged")
	d.expect(3, "backup -o good.zip", "no backup was written", ".sst")
}

func TestLaterStoreIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	for says, advance := range map[string]func(desk){
		"use the release that wrote it": func(d desk) { d.rewrite("version", func([]byte) []byte { return []byte("3") }) },
		// A later release may also bring a later Pebble.
		"version 99; use the release": func(d desk) {
			marker := filepath.Join(d.dir, d.only("home/store/marker.format-version.*"))
			d.check(os.Rename(marker, strings.TrimSuffix(marker, filepath.Ext(marker))+".099"))
		},
	} {
		d := version1(t)
		advance(d)
		before := d.storeFiles()
		for _, line := range []string{"list", "prove arena.json", "prune", "check", "backup -o out.zip", serveLine} {
			d.expect(3, line, says)
		}
		if !maps.Equal(d.storeFiles(), before) {
			t.Errorf("a store that is refused with %q has changed", says)
		}
	}
}
