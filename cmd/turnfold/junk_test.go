package main_test

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/bench"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/keys"
)

// junkSize is about how many bytes each case adds to a file.
const junkSize = 6 * mebibyte

// Each case fills one place in a good file with the shortest values that fit there, which
// would take far more memory than their text if they were decoded. The test is not parallel,
// since it counts all that the process allocates.
func TestJunkIsRefusedInLittleMemory(t *testing.T) {
	const maxAllocated = 4 * junkSize
	u := newVersion1User(t)
	readers := map[string]func(io.Reader) error{
		"game.json":   discardValue(aggregator.ReadProof),
		"arena.json":  discardValue(game.ReadMatch),
		"script.json": discardValue(game.ReadScript),
		"keys.json":   discardValue(keys.ReadVerifier),
		"bench.json":  discardValue(bench.ReadReport),
	}
	manyFields := junkFields()
	longField := `"` + strings.Repeat("a", junkSize) + `":0,`
	cases := []struct {
		file  string
		after string // a pattern, after whose first match the junk goes
		junk  string
	}{
		{"game.json", `"proofs": \[`, junkEntries(`""`)},
		{"game.json", `"levels": \[`, junkEntries(`""`)},
		{"game.json", `"scores": \[`, junkEntries(`0`)},
		{"game.json", `"consents": \[`, junkEntries(`null`)},
		{"game.json", `"options": \{`, manyFields},
		{"game.json", `^\{`, manyFields},
		{"game.json", `^\{`, longField},
		{"arena.json", `"actions": \[`, junkEntries(`0`)},
		{"arena.json", `"actions": \[\s*\{`, manyFields},
		{"script.json", `"actions": *\[`, junkEntries(`{"seat":0,"kind":""}`)},
		{"script.json", `"players": *\[`, junkEntries(`""`)},
		{"keys.json", `"keys": \[`, junkEntries(`0`)},
		{"bench.json", `"circuits": \[`, junkEntries(`0`)},
	}
	for _, c := range cases {
		good := u.read(c.file)
		at := regexp.MustCompile(c.after).FindStringIndex(good)[1]
		file := io.MultiReader(strings.NewReader(good[:at]), strings.NewReader(c.junk), strings.NewReader(good[at:]))

		before := totalAllocated()
		err := readers[c.file](file)
		allocated := totalAllocated() - before
		if !errors.Is(err, jsonfile.ErrMalformed) || allocated > maxAllocated {
			t.Errorf("%s after %s: allocated %d MiB, and got %v", c.file, c.after, allocated/mebibyte, err)
		}
	}
}

// junkEntries returns copies of one entry of a JSON array, each with its comma.
func junkEntries(entry string) string {
	entry += ","
	return strings.Repeat(entry, junkSize/len(entry))
}

// junkFields returns fields of a JSON object, each with its comma and a name of its own.
func junkFields() string {
	var fields strings.Builder
	for i := 0; fields.Len() < junkSize; i++ {
		fmt.Fprintf(&fields, `"%x":0,`, i)
	}
	return fields.String()
}

// discardValue gives the readers of different formats one type.
func discardValue[T any](read func(io.Reader) (T, error)) func(io.Reader) error {
	return func(r io.Reader) error {
		_, err := read(r)
		return err
	}
}

// totalAllocated returns how many bytes the process has ever allocated.
func totalAllocated() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}
