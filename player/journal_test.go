package player_test

import (
	"context"
	"io/fs"
	"slices"
	"testing"
	"time"

	"github.com/turnfold/turnfold/player"
)

// These tests hold each journal to the contract of player.Journal.

func TestJournalReadsWhatWasLastWritten(t *testing.T) {
	eachJournal(t, func(t *testing.T, newJournal newJournal) {
		journal := newJournal(t)
		const name = "red/deep/entry"
		_, err := journal.Open(t.Context(), name)
		expect(t, err, fs.ErrNotExist)

		for _, text := range []string{"first", "", "last"} {
			data := []byte(text)
			check(t, journal.Write(t.Context(), name, data))
			clear(data)
			if got := read(t, journal, name); string(got) != text {
				t.Errorf("read %q, want %q", got, text)
			}
		}

		check(t, journal.Delete(t.Context(), name))
		_, err = journal.Open(t.Context(), name)
		expect(t, err, fs.ErrNotExist)
		check(t, journal.Delete(t.Context(), name))
	})
}

func TestJournalListsAFolderInOrder(t *testing.T) {
	eachJournal(t, func(t *testing.T, newJournal newJournal) {
		journal := newJournal(t)
		if names := list(t, journal, "."); len(names) > 0 {
			t.Errorf("a new journal has %v", names)
		}
		all := []string{"red/a.json", "red/a/b", "red/c", "reddish/a"}
		for _, name := range slices.Backward(all) {
			check(t, journal.Write(t.Context(), name, nil))
		}
		// A lock is no entry.
		unlock, err := journal.Lock(t.Context(), "red/d")
		check(t, err)
		check(t, unlock())

		folders := map[string][]string{".": all, "red": all[:3], "red/a": {"red/a/b"}, "blue": nil}
		for folder, want := range folders {
			if got := list(t, journal, folder); !slices.Equal(got, want) {
				t.Errorf("%s has %v, want %v", folder, got, want)
			}
		}
	})
}

func TestJournalLockHasOneHolder(t *testing.T) {
	eachJournal(t, func(t *testing.T, newJournal newJournal) {
		journal := newJournal(t)
		unlock, err := journal.Lock(t.Context(), "red/a")
		check(t, err)

		second := make(chan error, 1)
		go func() {
			unlock, err := journal.Lock(t.Context(), "red/a")
			if err == nil {
				err = unlock()
			}
			second <- err
		}()
		select {
		case err := <-second:
			t.Fatalf("a second caller did not wait, and got the error %v", err)
		case <-time.After(50 * time.Millisecond):
		}
		check(t, unlock())
		check(t, <-second)
	})
}

func TestMemoryJournalStopsWaitingWhenCancelled(t *testing.T) {
	var journal player.MemoryJournal
	unlock, err := journal.Lock(t.Context(), "red/a")
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = journal.Lock(ctx, "red/a")
	expect(t, err, context.Canceled)
	check(t, unlock())
}
