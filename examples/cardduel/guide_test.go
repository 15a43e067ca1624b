package cardduel

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestGuideQuotesTheSource(t *testing.T) {
	t.Parallel()
	var source string
	for _, folder := range []string{".", "../twentyone", "../../rules/checkers", "../../rules/arkanoid"} {
		names, err := filepath.Glob(folder + "/*.go")
		check(t, err)
		for _, name := range names {
			source += readWords(t, name)
		}
	}
	blocks := regexp.MustCompile("```go (.*?) ```").FindAllStringSubmatch(readWords(t, "../../docs/more-games.md"), -1)
	if blocks == nil {
		t.Fatal("the guide has no Go blocks")
	}
	for _, block := range blocks {
		if !strings.Contains(source, block[1]) {
			t.Errorf("the source does not have:\n%s", block[1])
		}
	}
}

// readWords returns a file's text with one space between words.
func readWords(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	check(t, err)
	return strings.Join(strings.Fields(string(text)), " ")
}
