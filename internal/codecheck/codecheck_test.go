// Package codecheck holds the rules of CONTRIBUTING.md that no stock linter has.
package codecheck

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

const root = "../.."

// A source is one parsed Go file that a person wrote.
type source struct {
	*ast.File
	// path is from the root of the module, with slashes.
	path      string
	positions *token.FileSet
}

func (s source) line(node ast.Node) int { return s.positions.Position(node.Pos()).Line }

// sources parses every Go file in the repository, whatever its build tags.
func sources(t *testing.T) []source {
	t.Helper()
	var all []source
	positions := token.NewFileSet()
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
			return err
		}
		file, err := parser.ParseFile(positions, path, nil, parser.ParseComments)
		if err != nil {
			return err
		}
		if !ast.IsGenerated(file) {
			all = append(all, source{file, strings.TrimPrefix(filepath.ToSlash(path), root+"/"), positions})
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(all) == 0 {
		t.Fatal("found no Go files")
	}
	return all
}
