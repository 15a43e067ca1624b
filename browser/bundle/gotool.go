package bundle

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

// stopGrace is how long the go command has to end its compilers, before it is killed.
const stopGrace = 2 * time.Second

var outsideWorkspace = []string{"GOWORK=off"}

// A goTool runs the go command, with the operator's own settings.
type goTool struct {
	path string
	// work is a folder for whatever a build needs only meanwhile.
	work string
	// tags are the build tags of the running program.
	tags string
	env  []string
}

func newGoTool(program debug.BuildInfo, work string) (goTool, error) {
	path, err := exec.LookPath("go")
	if err != nil {
		return goTool{}, ErrNoGo
	}
	// The go command runs in other folders, and knows an overlay's files by their real paths.
	work, err = realPath(work)
	if err != nil {
		return goTool{}, err
	}
	tool := goTool{path: path, work: work, env: append(os.Environ(), "GOTMPDIR="+work)}
	if _, err := os.UserHomeDir(); err != nil {
		// A service may run with no home folder, where the go command would keep its caches.
		tool.env = append(tool.env, "HOME="+filepath.Dir(work))
	}
	for _, setting := range program.Settings {
		if setting.Key == "-tags" {
			tool.tags = setting.Value
		}
	}
	return tool, nil
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// run returns the command's output, even if it fails.
func (t goTool) run(ctx context.Context, folder string, env []string, args ...string) (string, error) {
	var complaint strings.Builder
	cmd := exec.CommandContext(ctx, t.path, args...)
	cmd.Dir = folder
	cmd.Env = slices.Concat(t.env, env)
	cmd.Stderr = &complaint
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = stopGrace
	output, err := cmd.Output()
	if err != nil {
		return string(output), fmt.Errorf("go %s: %w: %s", args[0], err, strings.TrimSpace(complaint.String()))
	}
	return string(output), nil
}
