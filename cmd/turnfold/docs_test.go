package main_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// linkToFile matches the target of a Markdown link, without its anchor. It has no colon, so no URL matches.
var linkToFile = regexp.MustCompile(`\]\(([\w./-]+)[#)]`)

func TestLinksInTheDocsResolve(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob(filepath.Join(repositoryRoot, "docs", "*.md"))
	check(t, err)
	for _, name := range []string{"README.md", "CONTRIBUTING.md", "CHANGELOG.md"} {
		pages = append(pages, filepath.Join(repositoryRoot, name))
	}

	for _, page := range pages {
		text, err := os.ReadFile(page)
		check(t, err)
		for _, link := range linkToFile.FindAllStringSubmatch(string(text), -1) {
			target := filepath.Join(filepath.Dir(page), link[1])
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
