package web

import (
	"path"
	"runtime/debug"
	"strings"
	"sync"
)

const turnfoldPackage = "github.com/turnfold/turnfold/cmd/turnfold"

// A Program is the command that a visitor needs, to play or to audit from a terminal.
type Program struct {
	Name string
	// Package is what to give to "go install".
	Package string
}

// ownProgram returns the one that is running, since only a studio's own has that studio's games.
var ownProgram = sync.OnceValue(func() Program {
	info, _ := debug.ReadBuildInfo()
	return programOf(info)
})

// programOf falls back on turnfold itself for a program that cannot be installed by its path.
func programOf(info *debug.BuildInfo) Program {
	main := turnfoldPackage
	if info != nil && isInstallable(info.Path) {
		main = info.Path
	}
	return Program{Name: path.Base(main), Package: main + "@latest"}
}

func isInstallable(main string) bool {
	host, _, _ := strings.Cut(main, "/")
	return strings.Contains(host, ".") && !strings.HasSuffix(main, ".test")
}
