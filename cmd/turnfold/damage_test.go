package main_test

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"
)

// withDamagedByte returns the contents of a file with the middle byte inverted.
func withDamagedByte(contents string) string {
	data := []byte(contents)
	data[len(data)/2] ^= 0xff
	return string(data)
}

func TestEachKindOfBadFileIsNamedInOneLine(t *testing.T) {
	skipIfShort(t, "it runs the program more than fifty times")
	t.Parallel()
	u := newVersion1User(t)

	// A file that the command names is bad input.
	u.expectBadFileNamed(statusBadInput, "script.json", "play script.json -o out.json")
	u.expectBadFileNamed(statusBadInput, "arena.json", "replay arena.json")
	u.expectBadFileNamed(statusBadInput, "game.json", "verify game.json")
	u.expectBadFileNamed(statusBadInput, "keys.json", "verify game.json --keys keys.json")
	u.expectBadFileNamed(statusBadInput, "squares.tar", "keys import squares.tar --keyset new")
	u.expectBadFileNamed(statusBadInput, "ceremony/001-*", "ceremony verify ceremony")
	u.withHome("empty").expectBadFileNamed(statusBadInput, "backup.zip", "restore backup.zip")
	u.expectBadFileNamed(statusBadInput, "bench.json", "bench show bench.json")
	u.expectBadFileNamed(statusBadInput, "audit/counted.json", auditStandings+" --counted audit/counted.json")
	u.expectBadFileNamed(statusBadInput, "audit/roster.csv", auditStandings+" --roster audit/roster.csv")
	u.expectBadFileNamed(statusBadInput, "home/players/red.json", "match show compass.json --as red")

	// A file that the program finds by itself is a problem with the machine.
	u.expectBadFileNamed(statusMachine, "home/keys/sets/local.json", "verify game.json")
	u.expectBadFileNamed(statusMachine, "home/keys/files/1cf910b8*", "verify game.json")
	u.expectBadFileNamed(statusMachine, "home/matches/9c2ca18d*/*", "match show compass.json --as red")
}

// expectBadFileNamed spoils the file that a pattern matches in several ways, and then puts it
// back. Each time, the command must fail with one line that names the file.
func (u user) expectBadFileNamed(wantStatus int, pattern, line string) {
	u.Helper()
	path := u.findOne(pattern)
	name := filepath.Base(path)
	intact := u.read(path)
	defer u.write(path, intact)

	otherKind := u.read("wolf.json")
	if name == "arena.json" { // That is a match too.
		otherKind = u.read("game.json")
	}
	spoiled := []struct{ how, contents string }{
		{"empty", ""},
		{"cut", intact[:len(intact)/3]},
		{"altered", withDamagedByte(intact)},
		{"of another kind", otherKind},
	}
	for _, file := range spoiled {
		u.write(path, file.contents)
		status, out := runToEnd(u.command(line))
		isOneLine := strings.HasPrefix(out, "turnfold: ") && strings.Count(out, "\n") == 1
		if status != wantStatus || !isOneLine || !strings.Contains(out, name) {
			u.Errorf("with %s %s, the status is %d: %.300s", name, file.how, status, out)
		}
	}
}

func TestDamageIsNamedAndNeverBackedUp(t *testing.T) {
	t.Parallel()
	u := newVersion1User(t)
	before := u.storeFiles()
	u.succeeds("check", "no damage")
	if !maps.Equal(u.storeFiles(), before) {
		t.Error("check changed the store")
	}
	u.succeeds("backup -o good.zip")
	goodBackup := u.read("good.zip")

	// Three files are damaged one after another, and each report names all of them so far.
	var damaged []string
	for _, pattern := range []string{"keys/files/1cf910b8*", "matches/9c2ca18d*/*", "players/blue.json"} {
		path := u.findOne("home/" + pattern)
		u.write(path, withDamagedByte(u.read(path)))
		damaged = append(damaged, filepath.Base(path))
		u.exits(statusMachine, "check", damaged...)
		u.exits(statusMachine, "backup -o good.zip", damaged...)
	}

	// The store is a fourth place, however many of its tables are damaged.
	tables := u.rewriteTables(withDamagedByte)
	damaged = append(damaged, tables...)
	u.exits(statusMachine, "check --json", append(damaged, `"damaged_home"`, "in 4 places")...)
	for _, line := range []string{"backup -o good.zip", "prune", serveCommand} {
		u.exits(statusMachine, line, append(tables, "damaged", "restore a backup")...)
	}

	if u.read("good.zip") != goodBackup {
		t.Error("the last good backup was replaced")
	}
}
