package bundle

import (
	"archive/zip"
	"bytes"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/turnfold/turnfold/browser/internal/fingerprint"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fileAtStart is what a program's main goroutine finds.
var fileAtStart string

func TestMain(m *testing.M) {
	fileAtStart = NewBuilder(nil).mainFile
	m.Run()
}

func TestBuilderKnowsTheFileOfMain(t *testing.T) {
	if filepath.Base(fileAtStart) != "_testmain.go" {
		t.Errorf("it found %q", fileAtStart)
	}
}

const studioModule = "example.com/studio"

var studioFiles = fstest.MapFS{
	"go.mod":           {Data: []byte("module " + studioModule + "\n")},
	"cmd/play/main.go": {Data: []byte("package main\n")},
}

func studioBuilder(version string) Builder {
	main := debug.Module{Path: studioModule, Version: version}
	return Builder{Games: game.Games{nim.Game}, program: debug.BuildInfo{Path: studioModule + "/cmd/play", Main: main}}
}

// publish makes v1.0.0 of the studio's module the only one that the go command can download.
func publish(t *testing.T) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for name, file := range studioFiles {
		must(must(writer.Create(studioModule + "@v1.0.0/" + name)).Write(file.Data))
	}
	check(t, writer.Close())
	proxy := t.TempDir()
	check(t, os.CopyFS(filepath.Join(proxy, studioModule, "@v"), fstest.MapFS{
		"v1.0.0.info": {Data: []byte(`{"Version": "v1.0.0"}`)},
		"v1.0.0.mod":  studioFiles["go.mod"],
		"v1.0.0.zip":  {Data: archive.Bytes()},
	}))
	t.Setenv("GOPROXY", "file:///"+strings.TrimPrefix(filepath.ToSlash(proxy), "/"))
	t.Setenv("GONOPROXY", "none")
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOFLAGS", "-modcacherw")
}

func TestFindsAStudiosSource(t *testing.T) {
	publish(t)
	checkout := t.TempDir()
	check(t, os.CopyFS(checkout, studioFiles))
	elsewhere := t.TempDir()
	mainFile := filepath.Join(checkout, "cmd", "play", "main.go")

	for _, c := range []struct {
		name, version, mainFile, workingFolder, source string
		wantCopy                                       bool
		wantErr                                        error
	}{
		{name: "by its path", version: "(devel)", mainFile: mainFile, workingFolder: elsewhere},
		{name: "around the working folder", version: "(devel)", workingFolder: filepath.Join(checkout, "cmd")},
		{name: "as named", version: "(devel)", workingFolder: elsewhere, source: checkout},
		{name: "by its version", version: "v1.0.0", workingFolder: elsewhere, wantCopy: true},
		{name: "named wrongly", version: "v1.0.0", workingFolder: checkout, source: elsewhere, wantErr: ErrNoSource},
		{name: "never published", version: "v1.0.1", workingFolder: elsewhere, wantErr: ErrNoSource},
		{name: "changed since", version: "v1.0.0+dirty", workingFolder: elsewhere, wantErr: ErrNoSource},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Chdir(c.workingFolder)
			b := studioBuilder(c.version)
			b.mainFile = c.mainFile
			b.Source = c.source
			found, err := b.findSource(t.Context(), must(newGoTool(b.program, t.TempDir())))
			if !errors.Is(err, c.wantErr) || found.isCopy != c.wantCopy {
				t.Fatalf("got %+v and %v", found, err)
			}
			if err == nil {
				must(os.Stat(filepath.Join(found.mainDir, "main.go")))
			}
		})
	}
}

func TestImportOfCLIBecomesOneOfBrowser(t *testing.T) {
	const cli = `"` + cliPackage + `"`
	const browser = `"` + browserPackage + `"`
	for imports, want := range map[string]string{
		"import " + cli:                          "import cli " + browser,
		"import (\r\n\"os\"\r\nrun " + cli + ")": "import (\r\n\"os\"\r\nrun " + browser + ")",
		"import `" + cliPackage + "`":            "import cli " + browser,
		"var name = " + cli:                      "var name = " + cli,
	} {
		const start = "\ufeffpackage main\n"
		path := filepath.Join(t.TempDir(), "main.go")
		check(t, os.WriteFile(path, []byte(start+imports), 0o600))
		if got := string(must(withBrowserForCLI(path))); got != start+want {
			t.Errorf("%q became %q", imports, got)
		}
	}
}

// folderFor writes a folder as if b had built it. No test here runs what it holds.
func folderFor(t *testing.T, b Builder, rules string) string {
	folder := t.TempDir()
	built := engine{wasm: []byte("the engine"), loader: []byte("the loader")}
	check(t, writeFolder(folder, built, manifest{Version: b.version(), Rules: rules}))
	return folder
}

func ask(h *Handler, name string, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodGet, "/js/"+name, nil)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	answer := httptest.NewRecorder()
	h.ServeHTTP(answer, request)
	return answer
}

func TestServesCompressedAndCached(t *testing.T) {
	b := studioBuilder("v1.0.0")
	h := must(Open(b, folderFor(t, b, must(fingerprint.Of(b.Games)))))
	defer h.Close()

	packed := ask(h, wasmFile, "Accept-Encoding", "br, GZIP;q=0.5")
	var unpacked strings.Builder
	must(unpack(&unpacked, packed.Body.Bytes()))
	if unpacked.String() != "the engine" || packed.Header().Get("Content-Type") != "application/wasm" {
		t.Errorf("got %q, with %v", &unpacked, packed.Header())
	}
	for _, refusal := range []string{"", "identity", "gzip;q=0", "gzip; q=0.000, br"} {
		if plain := ask(h, wasmFile, "Accept-Encoding", refusal); plain.Body.String() != "the engine" {
			t.Errorf("for %q it sent %q", refusal, plain.Body)
		}
	}
	tag := packed.Header().Get("ETag")
	for name, want := range map[string]int{
		wasmFile:      http.StatusNotModified,
		loaderFile:    http.StatusOK,
		"turnfold.js": http.StatusOK,
		manifestFile:  http.StatusNotFound,
	} {
		if got := ask(h, name, "Accept-Encoding", "gzip", "If-None-Match", tag).Code; got != want {
			t.Errorf("%s gave %d, want %d", name, got, want)
		}
	}
}

func TestRefusesAnotherProgramsFolder(t *testing.T) {
	b := studioBuilder("v1.0.0")
	rules := must(fingerprint.Of(b.Games))
	for name, folder := range map[string]string{
		"another version": folderFor(t, studioBuilder("v1.0.1"), rules),
		"other rules":     folderFor(t, b, strings.Replace(rules, " ", " 0", 1)),
		"no rules":        folderFor(t, b, ""),
	} {
		if _, err := Open(b, folder); !errors.Is(err, ErrOtherRules) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	damaged := folderFor(t, b, rules)
	check(t, os.Truncate(filepath.Join(damaged, packedFile), 20))
	if _, err := Open(b, damaged); err == nil || !strings.Contains(err.Error(), "is damaged") {
		t.Errorf("a damaged engine gave %v", err)
	}
}

func TestWithoutGoSaysWhatToDo(t *testing.T) {
	t.Setenv("PATH", "")
	var log strings.Builder
	h := must(Start(studioBuilder("v1.0.0"), t.TempDir(), slog.New(slog.NewTextHandler(&log, nil))))
	defer h.Close()
	answer := ask(h, wasmFile)
	for answer.Header().Get("Retry-After") != "" {
		answer = ask(h, wasmFile)
	}
	if answer.Code != http.StatusServiceUnavailable || !strings.Contains(answer.Body.String(), ErrNoGo.Error()) {
		t.Errorf("got %d: %s", answer.Code, answer.Body)
	}
	if !strings.Contains(log.String(), ErrNoGo.Error()) || ask(h, "turnfold.js").Code != http.StatusOK {
		t.Errorf("it should log the step, and still serve the scripts that show it: %s", &log)
	}
}
