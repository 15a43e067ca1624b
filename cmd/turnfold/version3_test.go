package main_test

import (
	"os"
	"strings"
	"testing"
)

// testdata/v3 has a proof with scores, places and entries, and a list of counted results in which a record has moved.
// They must never be made again, since every later release has to open them.
func TestVersion3ProofsStillVerify(t *testing.T) {
	t.Parallel()
	u := newUserWithoutKeys(t)
	u.check(os.CopyFS(u.dir, os.DirFS("testdata/v3")))
	u.succeeds("verify game.json --keys keys.json --score-at-least 5", "seat 0 2 (1st), seat 1 5 (2nd)")
	const movedTo = "d36c85e3e87a2652"
	u.succeeds("tournament standings game.json --keys keys.json --counted counted.json --format csv", "1,,"+movedTo)

	u.write("altered.json", strings.Replace(u.read("game.json"), "\"places\": [\n          1", `"places": [2`, 1))
	u.exits(statusRejected, "verify altered.json --keys keys.json", "does not follow")
}

func TestAVersion1StoreListsScoresAndPlaces(t *testing.T) {
	t.Parallel()
	newVersion1User(t).succeeds("list --json", `"scores"`, `"places"`)
}
