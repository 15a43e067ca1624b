package jobs

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/client/httpapi"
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

// The file testdata/rows.txt has a job's rows as released servers store them, one on each line after its key.
// If this test fails, the store's format has changed.
func TestRowsKeepTheirBytes(t *testing.T) {
	played := must(game.Simulation{Game: nim.Game, Seed: 1, Actions: 1}.Play(t.Context(), nil))
	match := played.Position.Match()
	job := httpapi.Job{
		Match:   match,
		Game:    "nim",
		Actions: 2,
		Proved:  1,
		Outcome: game.Outcome{Finished: true, Winner: new(0), EndedBy: new(game.ByPlay)},
		Failure: "no power",
	}
	failed := &record{Job: job, Agreement: played.Match.Agreement}
	done := &record{Proof: keys.Digest{1}}

	store := must(storage.Open(t.TempDir(), storage.Options{}))
	defer func() { _ = store.Close() }()
	q := must(Open(Config{Store: store}))
	first := played.Match.Actions[0]
	if err := q.save(failed, actionRows.Put(actionKey(match, first.Nonce), first)); err != nil {
		t.Fatal(err)
	}
	if err := q.save(done); err != nil {
		t.Fatal(err)
	}

	var got strings.Builder
	for _, table := range []string{"job", "job-action", "job-pending"} {
		for entry, err := range storage.Table[jsontext.Value](table).Scan(store, "", "") {
			got.WriteString(table + "/" + must(entry, err).Suffix + " " + string(entry.Row) + "\n")
		}
	}
	if want := string(must(os.ReadFile("testdata/rows.txt"))); got.String() != want {
		t.Errorf("the rows are\n%s\nwant\n%s", got.String(), want)
	}

	read := must(q.record(match))
	if !reflect.DeepEqual(read.Job, failed.Job) || must(q.record(game.Digest{})).Proof != done.Proof {
		t.Errorf("the job is read as %+v", read.Job)
	}
	if string(must(json.Marshal(read.Agreement))) != string(must(json.Marshal(failed.Agreement))) {
		t.Errorf("the agreement is read as %+v", read.Agreement)
	}
	if actions := must(q.actions(match, 0, 1)); len(actions) != 1 || actions[0].Signature != first.Signature {
		t.Errorf("the actions are read as %+v", actions)
	}
}
