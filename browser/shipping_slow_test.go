//go:build slow

package browser_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// These tests serve with no built package, as an operator does.

// goSettings keeps the go command's caches where they are, when a test moves the user's own.
func goSettings() []string {
	cache := must(exec.Command("go", "env", "GOCACHE").Output())
	return append(os.Environ(), "GOCACHE="+strings.TrimSpace(string(cache)))
}

// serveFrom starts a program in an empty folder, with a cache folder of the test's.
func serveFrom(t *testing.T, program, cache string, env []string, flags ...string) *server {
	s := &server{TB: t, home: t.TempDir(), flags: flags}
	cmd := s.command(program, "127.0.0.1:0")
	cmd.Dir = t.TempDir()
	cmd.Env = append(append(goSettings(), "XDG_CACHE_HOME="+cache), env...)
	s.start(cmd)
	return s
}

func (s *server) expectEngine(status int, text string) {
	s.Helper()
	gotStatus, body := s.get("/js/engine.wasm")
	if gotStatus != status || !strings.Contains(body, text) {
		s.Errorf("the engine's address gave %d and %.200q, want %d and %q", gotStatus, body, status, text)
	}
	if gotStatus, _ := s.get("/"); gotStatus != http.StatusOK {
		s.Errorf("the home page gave %d", gotStatus)
	}
}

const wasmMagic = "\x00asm"

var withoutGo = []string{"PATH="}

func TestServeBuildsItsEngineOnce(t *testing.T) {
	cache := t.TempDir()
	serveFrom(t, binary(), cache, withoutGo).expectEngine(http.StatusServiceUnavailable, "install it from")
	serveFrom(t, binary(), cache, nil).expectEngine(http.StatusOK, wasmMagic)
	serveFrom(t, binary(), cache, withoutGo).expectEngine(http.StatusOK, wasmMagic)
	serveFrom(t, binary(), cache, nil, "--no-browser").expectEngine(http.StatusNotFound, "")

	cached := must(filepath.Glob(filepath.Join(cache, "turnfold", "browser", "engines", "*", "engine.wasm.gz")))
	check(t, os.Truncate(cached[0], 1000))
	serveFrom(t, binary(), cache, nil).expectEngine(http.StatusOK, wasmMagic)
}

// newStudio copies the Battleships example away from this repository, and returns its folder.
func newStudio(t *testing.T) string {
	studio := filepath.Join(t.TempDir(), "a studio")
	check(t, os.CopyFS(studio, os.DirFS("../examples/battleships")))
	replacement := "github.com/turnfold/turnfold=" + must(filepath.Abs(".."))
	runOrPanic("go", "-C", studio, "mod", "edit", "-replace", replacement)
	return studio
}

// buildStudio puts the studio's program in a folder.
func buildStudio(studio, folder string, flags ...string) string {
	program := filepath.Join(folder, "battleships.exe")
	args := append([]string{"-C", studio, "build", "-o", program}, flags...)
	runOrPanic("go", append(args, "./cmd/battleships")...)
	return program
}

func TestChromiumPlaysAStudiosGame(t *testing.T) {
	studio := newStudio(t)
	program := buildStudio(studio, studio)
	s := serveFrom(t, program, t.TempDir(), nil)
	s.create("battleships", longClock, "")
	first, second := pair(t, lobbyOf(s.url, "battleships"))
	for actions, b := range []tab{first, second} {
		b.awaitMove(actions)
		b.click("#random-secret")
		b.await("#secret-form:valid")
		b.click("#hide")
	}
	first.awaitMove(2)
	first.click("#board .choosable")
	second.awaitText("#log li:nth-child(4)", " ")
	second.screenshot("answered")

	// An engine with other games is refused, and so is source whose rules have changed since the program was built.
	foreign := exec.CommandContext(t.Context(), program, "serve", "--home", t.TempDir(),
		"--listen", "127.0.0.1:0", "--browser", builtPackage())
	if output, err := foreign.CombinedOutput(); err == nil || !bytes.Contains(output, []byte("would not match")) {
		t.Errorf("with another program's engine it gave %v: %s", err, output)
	}
	changeRules(t, studio)
	serveFrom(t, program, t.TempDir(), nil).expectEngine(http.StatusServiceUnavailable, "would not match")
}

// changeRules adds a rule to the step function, and leaves the game's name, version and pins alone.
func changeRules(t *testing.T, studio string) {
	path := filepath.Join(studio, "battleships.go")
	before, after, found := strings.Cut(string(must(os.ReadFile(path))), "func step(s rules.Step, b *board) {\n")
	if !found {
		t.Fatal("the example has no step function")
	}
	const changed = `%sfunc step(s rules.Step, b *board) {
		s.Require(s.Param("row").Is(3).Not(), "unlucky", "nobody fires at that row")
		%s`
	check(t, os.WriteFile(path, fmt.Appendf(nil, changed, before, after), 0o600))
}

// With -trimpath and no version, a program records nothing of where its source is.
func TestServeWithNoRecordOfItsSource(t *testing.T) {
	cache := t.TempDir()
	bare := []string{"-trimpath", "-buildvcs=false"}
	own := filepath.Join(t.TempDir(), "turnfold.exe")
	runOrPanic("go", append(append([]string{"build", "-o", own}, bare...), "../cmd/turnfold")...)
	serveFrom(t, own, cache, nil).expectEngine(http.StatusOK, wasmMagic)

	studio := newStudio(t)
	program := buildStudio(studio, t.TempDir(), bare...)
	serveFrom(t, program, cache, nil).expectEngine(http.StatusServiceUnavailable, "--source")
	serveFrom(t, program, cache, nil, "--source", studio).expectEngine(http.StatusOK, wasmMagic)
}
