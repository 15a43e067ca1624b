package codecheck

import (
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/turnfold/turnfold/"

// layers has the top-level folders, as docs/architecture.md draws them.
var layers = [][]string{
	{"cmd", "cli", "examples"},
	{"server", "cluster", "ceremony", "bench", "browser"},
	{"client", "competition", "standings", "rollup"},
	{"player"},
	{"storage", "aggregator", "keys"},
	{"game", "turn", "phase", "action", "rules"},
	{"internal", "source.go"},
}

// testHelpers are the packages under internal that only tests import.
var testHelpers = []string{"internal/nim", "internal/darts", "internal/circuittest", "internal/chromiumtest"}

func layerOf(name string) int {
	folder, _, _ := strings.Cut(name, "/")
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, folder) })
}

func TestImportsRunDownTheLayers(t *testing.T) {
	for _, file := range sources(t) {
		if strings.HasSuffix(file.path, "_test.go") || slices.Contains(testHelpers, path.Dir(file.path)) {
			continue
		}
		if layerOf(file.path) < 0 {
			t.Errorf("%s is in no layer", file.path)
			continue
		}
		for _, spec := range file.Imports {
			imported, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			if isOurs && (layerOf(imported) < layerOf(file.path) || slices.Contains(testHelpers, imported)) {
				t.Errorf("%s imports %s, which is above it", file.path, imported)
			}
		}
	}
}
