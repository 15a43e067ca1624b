// Package bundle builds and serves what a browser needs to play: the JavaScript package, and the running program's
// own games as WebAssembly.
//
// "go install" cannot build WebAssembly, so a program does that for itself, once, with the go command. Get a
// [Builder] from [NewBuilder]. [Builder.Build] writes a folder, and [Start] serves one from a cache.
//
// source.go finds the program's source, compile.go builds it, and folder.go says what the result holds.
package bundle

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"github.com/turnfold/turnfold/browser/internal/fingerprint"
	"github.com/turnfold/turnfold/game"
)

// Each of these says what an operator has to do.
var (
	// ErrNoGo reports a machine without the go command.
	ErrNoGo = errors.New("the engine for browsers is built with Go, which is not on the PATH: " +
		"install it from https://go.dev/dl")
	// ErrNoSource reports a program that records no path or version at which its source can be found.
	ErrNoSource = errors.New("the engine for browsers is built from this program's source, which was not found: " +
		"name its folder with --source")
	// ErrOtherRules reports source, or a built engine, that is not the running program's.
	ErrOtherRules = errors.New("the engine for browsers would not match this program")
)

// A Builder builds the running program for a browser.
type Builder struct {
	// Games are the program's. An engine that has other rules for any of them is refused.
	Games game.Games
	// Source is a folder in the program's module. If it is empty, the builder looks for the source.
	Source string

	program debug.BuildInfo
	// mainFile is where the compiler found the function main. With -trimpath it is no path on a disk.
	mainFile string
}

// NewBuilder must be called on the main goroutine, whose stack shows where the program's source was.
func NewBuilder(games game.Games) Builder {
	b := Builder{Games: games, mainFile: fileOfMain()}
	if info, ok := debug.ReadBuildInfo(); ok {
		b.program = *info
	}
	return b
}

func fileOfMain() string {
	const maxDepth = 256
	callers := make([]uintptr, maxDepth)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for {
		frame, more := frames.Next()
		if frame.Function == "main.main" {
			return filepath.FromSlash(frame.File)
		}
		if !more {
			return ""
		}
	}
}

// Build writes the JavaScript package and the engine to a folder, which it makes if need be.
func (b Builder) Build(ctx context.Context, folder string) error {
	work, err := os.MkdirTemp("", "turnfold-browser")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	return b.buildIn(ctx, work, folder)
}

// buildIn keeps all that it needs only meanwhile in work.
func (b Builder) buildIn(ctx context.Context, work, folder string) error {
	tool, err := newGoTool(b.program, work)
	if err != nil {
		return err
	}
	from, err := b.findSource(ctx, tool)
	if err != nil {
		return err
	}
	compiler, err := newCompiler(tool, from)
	if err != nil {
		return err
	}
	rules, err := b.checkedRules(ctx, compiler)
	if err != nil {
		return err
	}
	built, err := compiler.engine(ctx)
	if err != nil {
		return err
	}
	return writeFolder(folder, built, manifest{Version: b.version(), Rules: rules})
}

// checkedRules returns the fingerprint of the source's rules, if they are the program's.
func (b Builder) checkedRules(ctx context.Context, c compiler) (string, error) {
	if c.source.isCarried {
		return fingerprint.Of(b.Games)
	}
	rules, err := c.rules(ctx)
	if err != nil {
		return "", err
	}
	if err := fingerprint.Compare(b.Games, rules); err != nil {
		return "", fmt.Errorf("%w: the source in %s has changed, and %w; build the program again",
			ErrOtherRules, c.source.mainDir, err)
	}
	return rules, nil
}

// version names the program's release and turnfold's. An engine from another may not fit this one's JavaScript.
func (b Builder) version() string {
	version := b.program.Path + " " + b.program.Main.Version
	for _, dependency := range b.program.Deps {
		if dependency.Path == ownModule {
			version += ", turnfold " + dependency.Version
		}
	}
	return version
}
