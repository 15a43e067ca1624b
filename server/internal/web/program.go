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
	// Package is what to give to "go install". It is empty for a studio's program that may not be published.
	Package string
}

// ownProgram returns the one that is running, since only a studio's own has that studio's games.
var ownProgram = sync.OnceValue(func() Program {
	info, _ := debug.ReadBuildInfo()
	return programOf(info)
})

// programOf falls back on turnfold itself for a program that has no name of its own.
func programOf(info *debug.BuildInfo) Program {
	if info == nil || info.Path == "command-line-arguments" || strings.HasSuffix(info.Path, ".test") {
		info = &debug.BuildInfo{Path: turnfoldPackage}
	}
	program := Program{Name: path.Base(info.Path)}
	// Only a module that was itself downloaded has a checksum.
	if info.Path == turnfoldPackage || info.Main.Sum != "" {
		program.Package = info.Path + "@latest"
	}
	return program
}
