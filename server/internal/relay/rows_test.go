package relay

import (
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/storage"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The file testdata/events.txt has a closed table as servers store it, with each row on a line after its key.
// If this test fails, the store's format has changed.
func TestStoredEventsKeepTheirBytes(t *testing.T) {
	const rawRows storage.Table[jsontext.Value] = "live-event"
	store := must(storage.Open(t.TempDir(), storage.Options{}))
	defer func() { _ = store.Close() }()
	var id wire.TableID
	for line := range strings.Lines(string(must(os.ReadFile("testdata/events.txt")))) {
		key, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		if err := store.Commit(rawRows.Put(key, jsontext.Value(text))); err != nil {
			t.Fatal(err)
		}
		row := must(eventRows.Get(store, key))
		if row.Event.Offer != nil {
			id = row.Event.Offer.Setup.Nonce
		}
		again := string(must(json.Marshal(row, json.Deterministic(true))))
		if again != text || key != eventKey(id, row.Event.Number) {
			t.Errorf("the row %s is now written as %s", line, again)
		}
	}
	r := Relay{Config: Config{Store: store}}
	s := must(r.load(id)).current()
	if s.stage() != wire.Counted || s.id == nil || s.ending == nil || len(s.Match.Actions) != 3 {
		t.Errorf("the table is read as %+v", s)
	}
}
