package main_test

import (
	"bytes"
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

func errorOf[T any](read func(io.Reader) (T, error)) func(io.Reader) error {
	return func(r io.Reader) error {
		_, err := read(r)
		return err
	}
}

// Each case fills one place in a good file with the shortest values that fit there. The
// test is not parallel, since it counts all that the process allocates.
func TestJunkIsRefusedInLittleMemory(t *testing.T) {
	const size = 6 << 20
	d := version1(t)
	entries := func(entry string) string { return strings.Repeat(entry+",", size/(len(entry)+1)) }
	var fields strings.Builder
	for i := 0; fields.Len() < size; i++ {
		fmt.Fprintf(&fields, `"%x":0,`, i)
	}
	readProof := errorOf(aggregator.ReadProof)
	readMatch := errorOf(game.ReadMatch)
	for _, c := range []struct {
		file, after, junk string
		read              func(io.Reader) error
	}{
		{"game.json", `"proofs": \[`, entries(`""`), readProof},
		{"game.json", `"levels": \[`, entries(`""`), readProof},
		{"game.json", `"scores": \[`, entries(`0`), readProof},
		{"game.json", `"consents": \[`, entries(`null`), readProof},
		{"game.json", `"options": \{`, fields.String(), readProof},
		{"game.json", `^\{`, fields.String(), readProof},
		{"game.json", `^\{`, `"` + strings.Repeat("a", size) + `":0,`, readProof},
		{"arena.json", `"actions": \[`, entries(`0`), readMatch},
		{"arena.json", `"actions": \[\s*\{`, fields.String(), readMatch},
		{"script.json", `"actions": *\[`, entries(`{"seat":0,"kind":""}`), errorOf(game.ReadScript)},
		{"script.json", `"players": *\[`, entries(`""`), errorOf(game.ReadScript)},
		{"keys.json", `"keys": \[`, entries(`0`), errorOf(keys.ReadVerifier)},
		{"bench.json", `"circuits": \[`, entries(`0`), errorOf(bench.ReadReport)},
	} {
		good := d.read(c.file)
		at := regexp.MustCompile(c.after).FindIndex(good)[1]
		file := io.MultiReader(bytes.NewReader(good[:at]), strings.NewReader(c.junk), bytes.NewReader(good[at:]))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := c.read(file)
		runtime.ReadMemStats(&after)
		allocated := after.TotalAlloc - before.TotalAlloc
		if !errors.Is(err, jsonfile.ErrMalformed) || allocated > 4*size {
			t.Errorf("%s after %s: allocated %d MiB, and got %v", c.file, c.after, allocated>>20, err)
		}
	}
}
