package bundle

import (
	"context"
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	// The engine is built from this package, so a studio's go.sum and vendor folder must cover it.
	_ "github.com/turnfold/turnfold/browser"
)

const (
	cliPackage     = ownModule + "/cli"
	browserPackage = ownModule + "/browser"
)

var (
	forBrowser     = []string{"GOOS=js", "GOARCH=wasm"}
	forThisMachine = []string{"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH}
)

// hotPackages are those in which the engine spends its time. Inlining is off in all the others, which saves a browser
// about a twelfth of the download.
var hotPackages = []string{
	"runtime", "internal/...", "math/...", "sync/...", "encoding/binary", "crypto/...",
	"github.com/consensys/gnark-crypto/ecc/bls12-377/...",
	"github.com/consensys/gnark-crypto/ecc/bw6-761/...",
	ownModule + "/internal/msm/...",
}

// A compiler builds a main package as if it imported package browser in place of cli. It changes no file of the source.
type compiler struct {
	tool    goTool
	source  source
	overlay string
}

func newCompiler(tool goTool, from source) (c compiler, err error) {
	from.mainDir, err = realPath(from.mainDir)
	if err != nil {
		return compiler{}, fmt.Errorf("%w (%w)", ErrNoSource, err)
	}
	c = compiler{tool: tool, source: from, overlay: filepath.Join(tool.work, "overlay.json")}
	return c, c.writeOverlay()
}

func (c compiler) writeOverlay() error {
	entries, err := os.ReadDir(c.source.mainDir)
	if err != nil {
		return err
	}
	replacements := map[string]string{}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") {
			continue
		}
		original := filepath.Join(c.source.mainDir, entry.Name())
		text, err := withBrowserForCLI(original)
		if err != nil {
			return err
		}
		replacements[original] = filepath.Join(c.tool.work, entry.Name()+".overlay")
		if err := os.WriteFile(replacements[original], text, 0o600); err != nil {
			return err
		}
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": replacements})
	if err != nil {
		return err
	}
	return os.WriteFile(c.overlay, overlay, 0o600)
}

// withBrowserForCLI returns a Go file in which any import of cli is one of browser, under the same name.
func withBrowserForCLI(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, text, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	for _, spec := range slices.Backward(file.Imports) {
		if imported, _ := strconv.Unquote(spec.Path.Value); imported != cliPackage {
			continue
		}
		replacement := strconv.Quote(browserPackage)
		if spec.Name == nil {
			replacement = "cli " + replacement
		}
		start := positions.Position(spec.Path.Pos()).Offset
		text = slices.Replace(text, start, start+len(spec.Path.Value), []byte(replacement)...)
	}
	return text, nil
}

func (c compiler) run(ctx context.Context, env []string, args ...string) (string, error) {
	if c.source.isCopy {
		env = slices.Concat(env, outsideWorkspace)
	}
	return c.tool.run(ctx, c.source.mainDir, env, args...)
}

func (c compiler) flags() []string {
	return []string{"-overlay", c.overlay, "-tags", c.tool.tags, "-buildvcs=false", "-ldflags=-s -w"}
}

// rules runs the program on this machine, where package browser prints the fingerprint of its rules.
func (c compiler) rules(ctx context.Context) (string, error) {
	return c.run(ctx, forThisMachine, slices.Concat([]string{"run"}, c.flags(), []string{"."})...)
}

// engine builds the WebAssembly. With -trimpath, it tells visitors nothing of this machine's folders.
func (c compiler) engine(ctx context.Context) (built engine, err error) {
	output := filepath.Join(c.tool.work, wasmFile)
	build := []string{"build", "-trimpath", "-o", output, "-gcflags=all=-l"}
	for _, pattern := range hotPackages {
		build = append(build, "-gcflags="+pattern+"=")
	}
	if _, err := c.run(ctx, forBrowser, slices.Concat(build, c.flags(), []string{"."})...); err != nil {
		return engine{}, err
	}
	built.wasm, err = os.ReadFile(output)
	if err != nil {
		return engine{}, err
	}
	// The loader must be from the very release of Go that made the program.
	root, err := c.run(ctx, nil, "env", "GOROOT")
	if err != nil {
		return engine{}, err
	}
	built.loader, err = os.ReadFile(filepath.Join(strings.TrimSpace(root), "lib", "wasm", loaderFile))
	return built, err
}
