package main_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"
)

// TestScripts runs each file of testdata/script in a new folder, with an empty home. Besides
// the commands of package testscript, a script has those that are defined below.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs(repositoryRoot)
	check(t, err)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("TURNFOLD_HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("ROOT", root)
			env.Setenv("BINARY", binary)
			env.Setenv("TURNFOLD_NO_BROWSER", "1")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"turnfold":  scriptTurnfold,
			"exits":     scriptExits,
			"sharekeys": scriptShareKeys,
			"capture":   scriptCapture,
			"edit":      scriptEdit,
			"flip":      scriptFlip,
			"utf16":     scriptUTF16,
		},
	})
}

// "turnfold ARG…" runs the program, which must succeed.
func scriptTurnfold(ts *testscript.TestScript, _ bool, args []string) {
	runInScript(ts, statusOK, args)
}

var endsWithError = regexp.MustCompile(`(^|\n)turnfold: .+\n$`)

// "exits STATUS ARG…" runs the program, which must fail with that status and say why in its last line.
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	status, err := strconv.Atoi(args[0])
	ts.Check(err)
	runInScript(ts, status, args[1:])
	if !endsWithError.MatchString(ts.ReadFile("stderr")) {
		ts.Fatalf("there is no one-line error")
	}
}

// runInScript runs the program, and checks what must hold for every command: it does not
// crash, and with --json it prints one JSON object, even when it fails.
func runInScript(ts *testscript.TestScript, wantStatus int, args []string) {
	status := statusOK
	err := ts.Exec(binary, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if status != wantStatus {
		ts.Fatalf("the exit status is %d, not %d", status, wantStatus)
	}

	stderr := ts.ReadFile("stderr")
	if strings.Contains(stderr, "goroutine ") || strings.Contains(stderr, "internal error") {
		ts.Fatalf("it crashed")
	}

	wantsJSON := strings.Contains(strings.Join(args, " "), "--json")
	stdout := jsontext.Value(ts.ReadFile("stdout"))
	isObject := stdout.IsValid() && stdout.Kind() == '{'
	if wantsJSON && !isObject {
		ts.Fatalf("stdout is not one JSON object")
	}
}

// "sharekeys HOME…" makes homes that have the shared keys.
func scriptShareKeys(ts *testscript.TestScript, _ bool, homes []string) {
	for _, name := range homes {
		home := ts.MkAbs(name)
		ts.Check(os.MkdirAll(home, 0o700))
		ts.Check(linkSharedKeys(home))
	}
}

// "capture VARIABLE FILE PATTERN" sets a variable to what the pattern's first group matches in the file.
func scriptCapture(ts *testscript.TestScript, _ bool, args []string) {
	variable := args[0]
	text := ts.ReadFile(args[1])
	pattern := regexp.MustCompile(args[2])

	groups := pattern.FindStringSubmatch(text)
	if groups == nil {
		ts.Fatalf("no match")
	}
	ts.Setenv(variable, groups[1])
}

// "edit FROM TO PATTERN REPLACEMENT" copies a file with the first match replaced. In the
// replacement, ${1} stands for the pattern's first group.
func scriptEdit(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	target := ts.MkAbs(args[1])
	pattern := regexp.MustCompile(args[2])
	template := args[3]

	match := pattern.FindStringSubmatchIndex(text)
	if match == nil {
		ts.Fatalf("no match")
	}
	replacement := pattern.ExpandString(nil, template, text, match)
	edited := text[:match[0]] + string(replacement) + text[match[1]:]
	ts.Check(os.WriteFile(target, []byte(edited), 0o666))
}

// "flip FILE" changes one bit in the middle of a file.
func scriptFlip(ts *testscript.TestScript, _ bool, args []string) {
	data := []byte(ts.ReadFile(args[0]))
	data[len(data)/2] ^= 1
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o666))
}

// "utf16 FROM TO" copies a file as Windows saves "Unicode" text.
func scriptUTF16(ts *testscript.TestScript, _ bool, args []string) {
	text := strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")
	encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	encoded, err := encoder.String(text)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(encoded), 0o666))
}
