package bench

import (
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// This file builds and runs the program of gnark-emulated, which turnfold itself must not link.

const emulatedSourceDir = "internal/gnark-emulated"

// emulatedSource has the program's module. The names of go.mod and go.sum end in .txt, since a real
// go.mod would take the folder out of this module.
//
//go:embed internal/gnark-emulated/main.go internal/gnark-emulated/*.txt
var emulatedSource embed.FS

// outputGrace is how long the children of a killed command may keep its output open.
const outputGrace = time.Second

// buildEmulated builds the program in the run's temporary folder.
func (r *runner) buildEmulated() error {
	goCommand, err := exec.LookPath("go")
	if err != nil {
		return badOptions("the baseline of merge is built by the go command, which is not on the PATH; " +
			"install Go, or use --no-baseline")
	}
	r.announce("Building %s with %s", emulatedName, goCommand)
	if err := os.Mkdir(r.emulatedPath(""), privateDir); err != nil {
		return err
	}
	for _, name := range []string{"main.go", "go.mod.txt", "go.sum.txt"} {
		text, err := emulatedSource.ReadFile(path.Join(emulatedSourceDir, name))
		if err != nil {
			return err
		}
		if err := os.WriteFile(r.emulatedPath(strings.TrimSuffix(name, ".txt")), text, privateFile); err != nil {
			return err
		}
	}
	// The user's workspace, flags and target are for other work, and could change what is built.
	env := []string{"GOWORK=off", "GOFLAGS=-buildvcs=false", "GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH}
	if _, err := r.output(env, goCommand, "build", "-C", r.emulatedPath("")); err != nil {
		return fmt.Errorf("building the baseline of merge, which --no-baseline leaves out: %w", err)
	}
	return nil
}

// emulatedPath returns the path of a file in the program's folder.
func (r *runner) emulatedPath(name string) string {
	return filepath.Join(r.scratch, emulatedName, name)
}

// runEmulated runs the program on as many threads as this process has, and returns what it prints.
func (r *runner) runEmulated(args ...string) (string, error) {
	sameThreads := fmt.Sprintf("GOMAXPROCS=%d", runtime.GOMAXPROCS(0))
	return r.output([]string{sameThreads}, r.emulatedPath(emulatedName), args...)
}

// output returns what a command prints. The command is killed if the run is cancelled.
func (r *runner) output(env []string, program string, args ...string) (string, error) {
	var complaints strings.Builder
	command := exec.CommandContext(r.ctx, program, args...)
	command.Env = append(os.Environ(), env...)
	command.Stderr = &complaints
	command.WaitDelay = outputGrace
	printed, err := command.Output()
	if r.ctx.Err() != nil {
		return "", r.ctx.Err()
	}
	if err != nil {
		details := strings.TrimRight("\n"+complaints.String(), "\n")
		return "", fmt.Errorf("%s %s: %w%s", filepath.Base(program), args[0], err, details)
	}
	return string(printed), nil
}
