//go:build unix && slow

package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A guide is a page whose shell blocks are run in order, as one script, in a folder
// that has the examples.
type guide struct {
	page string
	// given does what the page takes as done.
	given string
	// edits are pairs of a pattern, which must match, and its replacement. They fill in
	// placeholders, add steps that the prose describes, and shorten long runs.
	edits [][2]string
}

var guides = []guide{
	{page: "README.md", edits: [][2]string{
		{`go run ./cmd/turnfold`, `turnfold`},
		{`(?m)^go (test|install) .*`, ``}, // which .ci/run does
	}},
	{page: "docs/playing.md"},
	{page: "docs/tournaments.md"},
	{
		page: "docs/leaderboards.md",
		given: `
			for name in red blue umpire; do turnfold player new $name; done
			turnfold player list | grep -v umpire | sed 's/  /,/' >players.csv
			umpire=$(turnfold player list | sed -n 's/  umpire//p')`,
		edits: [][2]string{
			{`turnfold serve &.*`, `
				turnfold serve --listen 127.0.0.1:0 >serving &
				server=$!
				trap 'kill $server; wait' EXIT
				until [ -s serving ]; do kill -0 $server; sleep 0.1; done
				url=$(sed 's/Serving at //' serving)`},
			{`turnfold submit match.json`, `
				turnfold match join match.json --as blue
				turnfold match act match.json --as red pass
				turnfold match act match.json --as blue resign
				turnfold submit match.json`},
			{`https://league.example`, `$url`},
			{`--referee KEY`, `--referee $umpire`},
			{`--closes \S+`, `--closes 2999-05-31`},
			{`/srv/new-home`, `new-home`},
		},
	},
	{page: "docs/benchmarking.md", edits: [][2]string{
		{`(?m)^turnfold bench +#`, `turnfold bench --no-baseline --count 1 --actions 5 --keep-keys keys #`},
		{`--only prove-action`, `--only prove-action --count 1`},
		{`--count 5`, `--count 1 --actions 5`},
		{`(?m)^benchstat .*`, `grep side=ours new.txt`}, // a program that is not ours to install
	}},
	{
		page:  "docs/writing-a-game.md",
		given: `go mod edit -replace github.com/turnfold/turnfold="$ROOT" examples/battleships/go.mod`,
		// The page shows one side of a match.
		edits: [][2]string{
			{`./battleships match act match.json --as red hide`, `
				./battleships match new --as red -o match.json
				./battleships match join match.json --as blue
				./battleships match act match.json --as red hide`},
			{`./battleships match act match.json --as red answer`, `
				./battleships match act match.json --as blue hide ships='[{"row":0,"column":0},{"row":1,"column":0},{"row":2,"column":0},{"row":3,"column":0}]'
				./battleships match act match.json --as red fire row=0 column=0
				./battleships match act match.json --as blue answer
				./battleships match act match.json --as blue fire row=0 column=0
				./battleships match act match.json --as red answer`},
		},
	},
}

func TestGuidesWorkAsTyped(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	for _, g := range guides {
		t.Run(filepath.Base(g.page), func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			bin := t.TempDir()
			d.dir = t.TempDir()
			d.check(os.CopyFS(filepath.Join(d.dir, "examples"), os.DirFS(filepath.Join(root, "examples"))))
			d.check(os.Symlink(binary, filepath.Join(bin, "turnfold")))

			shell := exec.CommandContext(t.Context(), "sh", "-exc", g.script(t, root))
			shell.Dir = d.dir
			shell.Env = append(os.Environ(), "TURNFOLD_SERVER=", "ROOT="+root, "TURNFOLD_HOME="+d.home, "PATH="+bin+":"+os.Getenv("PATH"))
			succeed(t, shell)
		})
	}
}

func (g guide) script(t *testing.T, root string) (script string) {
	text, err := os.ReadFile(filepath.Join(root, g.page))
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		script += block[1]
	}
	for _, edit := range g.edits {
		pattern := regexp.MustCompile(edit[0])
		if !pattern.MatchString(script) {
			t.Fatalf("the page no longer has %s", pattern)
		}
		script = pattern.ReplaceAllLiteralString(script, edit[1])
	}
	if script == "" || strings.Contains(script, "://") {
		t.Fatalf("the page has no commands, or names a server that is not the test's:\n%s", script)
	}
	return g.given + "\n" + script
}
