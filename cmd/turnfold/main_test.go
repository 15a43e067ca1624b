package main_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"
)

// binary is the real program: gnark behaves otherwise inside a test binary.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "turnfold")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary = filepath.Join(dir, "turnfold.exe")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		panic(string(out))
	}
	m.Run()
}

// sharedKeys returns the keys folder of a home that has the keys of every game and
// of the narrowest fold. Tests link to it, and so make none of their own.
var sharedKeys = sync.OnceValues(func() (string, error) {
	home := filepath.Join(filepath.Dir(binary), "home")
	for _, game := range []string{"arena", "compass", "wolf"} {
		if out, err := exec.Command(binary, "--home", home, "setup", "--game", game, "--max-actions", "1").CombinedOutput(); err != nil {
			return "", fmt.Errorf("%w: %s", err, out)
		}
	}
	return filepath.Join(home, "keys"), nil
})

func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("TURNFOLD_HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("ROOT", root)
			env.Setenv("BINARY", binary)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"turnfold": func(ts *testscript.TestScript, _ bool, args []string) { run(ts, 0, args) },
			"exits":    exits, "sharekeys": shareKeys, "capture": capture, "edit": edit, "flip": flip, "utf16": utf16,
		},
	})
}

// exits STATUS ARG… runs the program, which must fail with that status and say why
// in a last line.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status, err := strconv.Atoi(args[0])
	ts.Check(err)
	run(ts, status, args[1:])
	if !regexp.MustCompile(`(^|\n)turnfold: .+\n$`).MatchString(ts.ReadFile("stderr")) {
		ts.Fatalf("there is no one-line error")
	}
}

func run(ts *testscript.TestScript, want int, args []string) {
	status := 0
	err := ts.Exec(binary, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
		err = nil
	}
	ts.Check(err)
	stdout := jsontext.Value(ts.ReadFile("stdout"))
	stderr := ts.ReadFile("stderr")
	switch {
	case status != want:
		ts.Fatalf("the exit status is %d, not %d", status, want)
	case strings.Contains(stderr, "goroutine ") || strings.Contains(stderr, "internal error"):
		ts.Fatalf("it crashed")
	case strings.Contains(strings.Join(args, " "), "--json") && (!stdout.IsValid() || stdout.Kind() != '{'):
		ts.Fatalf("stdout is not one JSON object")
	}
}

// sharekeys HOME… gives homes the shared keys.
func shareKeys(ts *testscript.TestScript, _ bool, homes []string) {
	keys, err := sharedKeys()
	ts.Check(err)
	for _, home := range homes {
		ts.Check(os.MkdirAll(ts.MkAbs(home), 0o700))
		ts.Check(os.Symlink(keys, filepath.Join(ts.MkAbs(home), "keys")))
	}
}

// capture NAME FILE PATTERN sets a variable to the pattern's first group.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	groups := regexp.MustCompile(args[2]).FindStringSubmatch(ts.ReadFile(args[1]))
	if groups == nil {
		ts.Fatalf("no match")
	}
	ts.Setenv(args[0], groups[1])
}

// edit FROM TO PATTERN REPLACEMENT copies a file, with the first match replaced.
func edit(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	pattern := regexp.MustCompile(args[2])
	at := pattern.FindStringSubmatchIndex(text)
	if at == nil {
		ts.Fatalf("no match")
	}
	edited := string(pattern.ExpandString([]byte(text[:at[0]]), args[3], text, at)) + text[at[1]:]
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(edited), 0o666))
}

// flip FILE changes one bit in the middle of a file.
func flip(ts *testscript.TestScript, _ bool, args []string) {
	data := []byte(ts.ReadFile(args[0]))
	data[len(data)/2] ^= 1
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o666))
}

// utf16 FROM TO copies a file as Windows saves "Unicode" text.
func utf16(ts *testscript.TestScript, _ bool, args []string) {
	text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n"))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text), 0o666))
}
