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
	// given is a script that does what the page takes as already done.
	given string
	// edits fill in placeholders, add steps that the prose describes, and shorten long runs.
	edits []guideEdit
}

// A guideEdit replaces every match of a pattern, of which there must be at least one.
type guideEdit struct {
	pattern, replacement string
}

// blueShips is a fleet for Battleships, with one ship at the start of each of four rows.
const blueShips = `[{"row":0,"column":0},{"row":1,"column":0},{"row":2,"column":0},{"row":3,"column":0}]`

var guides = []guide{
	{page: "README.md", edits: []guideEdit{
		{`go run ./cmd/turnfold`, `turnfold`},
		{`(?m)^go (test|install) .*`, ``}, // .ci/run does these itself.
	}},
	{page: "docs/playing.md"},
	{page: "docs/tournaments.md"},
	{page: "docs/lottery.md"},
	{page: "docs/rollup.md", edits: []guideEdit{{`(?m)^go test .*`, ``}}}, // Those are benchmarks.
	{
		page:  "docs/more-games.md",
		given: `go mod edit -replace github.com/turnfold/turnfold="$ROOT" examples/cardduel/go.mod`,
	},
	{
		page: "docs/leaderboards.md",
		given: `
			for name in red blue umpire; do turnfold player new $name; done
			turnfold player list | grep -v umpire | sed 's/  /,/' >players.csv
			umpire=$(turnfold player list | sed -n 's/  umpire//p')`,
		edits: []guideEdit{
			{`turnfold serve &.*`, `
				turnfold serve --listen 127.0.0.1:0 >serving &
				server=$!
				trap 'kill $server; wait' EXIT
				until [ -s serving ]; do kill -0 $server; sleep 0.1; done
				url=$(sed 's/Serving at //' serving)`},
			{`turnfold merge turn-`, `
				turnfold match new --to $url --competition spring --as red -o second.json
				turnfold match join second.json --as blue
				turnfold match act second.json --as red pass
				turnfold match act second.json --as blue pass
				turnfold match act second.json --as red resign
				turnfold prove second.json --keyset league --turn 1 -o turn-1.json
				turnfold prove second.json --keyset league --action 2 -o turn-2.json
				turnfold prove second.json --keyset league --action 3 -o turn-3.json
				turnfold merge turn-`},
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
	{page: "docs/benchmarking.md", edits: []guideEdit{
		{`(?m)^turnfold bench +#`, `turnfold bench --no-baseline --count 1 --actions 5 --keep-keys keys #`},
		{`--only prove-action`, `--only prove-action --count 1`},
		{`--only merge`, `--only merge --no-baseline`}, // Its baseline needs more memory than many machines have.
		{`--count 5`, `--count 1 --actions 5`},
		{`(?m)^benchstat .*`, `grep side=ours new.txt`}, // benchstat may not be installed.
	}},
	{
		page:  "docs/writing-a-game.md",
		given: `go mod edit -replace github.com/turnfold/turnfold="$ROOT" examples/battleships/go.mod`,
		// The page shows only red's side of a match, so these add the start and blue's actions.
		edits: []guideEdit{
			{`./battleships match act match.json --as red hide`, `
				./battleships match new --as red -o match.json
				./battleships match join match.json --as blue
				./battleships match act match.json --as red hide`},
			{`./battleships match act match.json --as red answer`, `
				./battleships match act match.json --as blue hide ships='` + blueShips + `'
				./battleships match act match.json --as red fire row=0 column=0
				./battleships match act match.json --as blue answer
				./battleships match act match.json --as blue fire row=0 column=0
				./battleships match act match.json --as red answer`},
		},
	},
}

func TestGuidesWorkAsTyped(t *testing.T) {
	skipIfShort(t, "it runs every command of the guides")
	root, err := filepath.Abs(repositoryRoot)
	check(t, err)
	for _, g := range guides {
		t.Run(filepath.Base(g.page), func(t *testing.T) {
			t.Parallel()
			reader := newUserWithoutKeys(t).withNewHome()
			reader.copyExamples("examples")
			bin := t.TempDir()
			check(t, os.Symlink(binary, filepath.Join(bin, "turnfold")))

			shell := exec.CommandContext(t.Context(), "sh", "-exc", g.script(t))
			shell.Dir = reader.dir
			shell.Env = append(os.Environ(),
				"PATH="+bin+":"+os.Getenv("PATH"),
				"ROOT="+root,
				"TURNFOLD_HOME="+reader.home,
				"TURNFOLD_SERVER=",
			)
			stdoutOf(t, shell)
		})
	}
}

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// script joins the page's shell blocks, and edits them.
func (g guide) script(t *testing.T) string {
	text, err := os.ReadFile(filepath.Join(repositoryRoot, g.page))
	check(t, err)
	var script string
	for _, block := range shellBlock.FindAllStringSubmatch(string(text), -1) {
		script += block[1]
	}
	for _, edit := range g.edits {
		pattern := regexp.MustCompile(edit.pattern)
		if !pattern.MatchString(script) {
			t.Fatalf("the page no longer has %s", pattern)
		}
		script = pattern.ReplaceAllLiteralString(script, edit.replacement)
	}
	if script == "" {
		t.Fatal("the page has no commands")
	}
	if strings.Contains(script, "://") {
		t.Fatalf("the page names a server that is not the test's:\n%s", script)
	}
	return g.given + "\n" + script
}
