package cli

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/browser/bundle"
)

func (p *program) browser() *urfave.Command {
	return group("browser", "make what a browser needs to play", p.command(command{
		name:    "build",
		summary: "write the JavaScript package, with this program's games as WebAssembly, to a folder",
		args:    []string{"DIR"},
		example: "browser build turnfold-js",
		flags:   []urfave.Flag{sourceFlag()},
		run:     buildForBrowser,
	}))
}

func sourceFlag() urfave.Flag {
	return &urfave.StringFlag{
		Name:  "source",
		Usage: "build the engine for browsers from this program's source in `DIR`, if that is not found by itself",
	}
}

// browserFlags are those of serve.
func browserFlags() []urfave.Flag {
	return []urfave.Flag{
		sourceFlag(),
		&urfave.StringFlag{Name: "browser", Usage: `serve what "browser build" wrote to ` + "`DIR`, and build nothing"},
		&urfave.BoolFlag{
			Name:    "no-browser",
			Usage:   "serve no engine for browsers, so that only other clients can play",
			EnvVars: []string{"TURNFOLD_NO_BROWSER"},
		},
	}
}

func (c call) builder() bundle.Builder {
	builder := bundle.NewBuilder(c.games)
	builder.Source = c.String("source")
	return builder
}

func buildForBrowser(c call) error {
	folder := c.Args().First()
	if err := checkEngineFolder(folder); err != nil {
		return err
	}
	fmt.Fprintln(c.stderr, "Building the engine for browsers. The first time, that can take a minute.")
	if err := c.builder().Build(c.Context.Context, folder); err != nil {
		return engineFailure(err)
	}
	return report(c, map[string]string{"folder": folder}, func(w io.Writer) {
		fmt.Fprintf(w, "Wrote the JavaScript package and its engine to %s.\n", folder)
	})
}

// checkEngineFolder keeps a build from replacing somebody's own package.json or scripts.
func checkEngineFolder(folder string) error {
	entries, _ := os.ReadDir(folder)
	if len(entries) > 0 && !bundle.IsBuilt(folder) {
		return usage("%s has other files in it; name a new or an empty folder", folder)
	}
	return nil
}

func engineFailure(err error) error {
	code := "engine_unavailable"
	if errors.Is(err, bundle.ErrOtherRules) {
		code = "engine_mismatch"
	}
	return &failure{Code: code, Message: err.Error(), status: statusMachine}
}

// startBrowser returns what serves the engine for browsers, which is nil with --no-browser. It must be called on the
// main goroutine.
func (c call) startBrowser(log *slog.Logger) (handler http.Handler, stop func(), err error) {
	var served *bundle.Handler
	switch {
	case c.IsSet("browser") && c.IsSet("source"):
		return nil, nil, usage("--browser builds nothing, so it has no use for --source")
	case c.IsSet("browser"):
		served, err = bundle.Open(c.builder(), c.String("browser"))
	case c.Bool("no-browser"):
		return nil, func() {}, nil
	default:
		served, err = bundle.Start(c.builder(), c.engineCache(), log)
	}
	if err != nil {
		return nil, nil, engineFailure(err)
	}
	return served, served.Close, nil
}

// engineCache is the user's, since an engine belongs to a program and not to a home. A service that has no cache
// folder of its own keeps it with the home's other passing files.
func (c call) engineCache() string {
	if dir, err := os.UserCacheDir(); err == nil && os.MkdirAll(filepath.Join(dir, "turnfold"), 0o700) == nil {
		return filepath.Join(dir, "turnfold", "browser")
	}
	return filepath.Join(c.home(), "run", "browser")
}
