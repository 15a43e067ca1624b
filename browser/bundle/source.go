package bundle

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/turnfold/turnfold"
)

const (
	ownModule  = "github.com/turnfold/turnfold"
	ownCommand = ownModule + "/cmd/turnfold"
)

// A source is the program's main package, on a disk.
type source struct {
	mainDir string
	// isCopy holds if its module has been copied away from any workspace.
	isCopy bool
	// isCarried holds if it came out of the running program, and so cannot differ from it.
	isCarried bool
}

// findSource tries the surest places first.
func (b Builder) findSource(ctx context.Context, tool goTool) (source, error) {
	if b.Source != "" {
		return b.namedSource(ctx, tool)
	}
	if b.program.Path == ownCommand {
		carried, err := b.copyModule(turnfold.Source, tool)
		carried.isCarried = true
		return carried, err
	}
	// A program that was installed by version has a checksum, and no checkout.
	if b.program.Main.Sum == "" {
		if checkout, found := b.findCheckout(ctx, tool); found {
			return checkout, nil
		}
	}
	version := b.program.Main.Version
	if !strings.HasPrefix(version, "v") || strings.HasSuffix(version, "+dirty") {
		return source{}, ErrNoSource
	}
	return b.download(ctx, tool)
}

func (b Builder) namedSource(ctx context.Context, tool goTool) (source, error) {
	checkout, found := b.checkoutAround(ctx, tool, b.Source)
	if !found {
		return source{}, fmt.Errorf("%w: %s is not in the module %s", ErrNoSource, b.Source, b.program.Main.Path)
	}
	return checkout, nil
}

// findCheckout looks where the compiler found the source, and then around the executable and the working folder.
func (b Builder) findCheckout(ctx context.Context, tool goTool) (checkout source, found bool) {
	if _, err := os.Stat(b.mainFile); err == nil && filepath.IsAbs(b.mainFile) {
		return source{mainDir: filepath.Dir(b.mainFile)}, true
	}
	folders := []string{"."}
	if executable, err := os.Executable(); err == nil {
		folders = []string{filepath.Dir(executable), "."}
	}
	for _, folder := range folders {
		if checkout, found := b.checkoutAround(ctx, tool, folder); found {
			return checkout, true
		}
	}
	return source{}, false
}

// checkoutAround reports whether a folder is in a checkout of the program's module.
func (b Builder) checkoutAround(ctx context.Context, tool goTool, folder string) (checkout source, found bool) {
	const rootOfMainModule = "{{if .Main}}{{.Dir}}{{end}}"
	root, err := tool.run(ctx, folder, nil, "list", "-m", "-f", rootOfMainModule, b.program.Main.Path)
	root = strings.TrimSpace(root)
	return source{mainDir: b.mainDirIn(root)}, err == nil && root != ""
}

// download gets the recorded version through the go command, which checks it as it does any module.
func (b Builder) download(ctx context.Context, tool goTool) (source, error) {
	release := b.program.Main.Path + "@" + b.program.Main.Version
	answer, err := tool.run(ctx, tool.work, outsideWorkspace, "mod", "download", "-json", release)
	var module struct{ Dir, Error string }
	if json.Unmarshal([]byte(answer), &module) != nil {
		module.Error = fmt.Sprint(err)
	}
	if module.Error != "" {
		return source{}, fmt.Errorf("%w (%s)", ErrNoSource, module.Error)
	}
	// The go command allows no overlay in its module cache.
	return b.copyModule(os.DirFS(module.Dir), tool)
}

func (b Builder) copyModule(module fs.FS, tool goTool) (source, error) {
	root := filepath.Join(tool.work, "module")
	return source{mainDir: b.mainDirIn(root), isCopy: true}, os.CopyFS(root, module)
}

func (b Builder) mainDirIn(root string) string {
	return filepath.Join(root, filepath.FromSlash(strings.TrimPrefix(b.program.Path, b.program.Main.Path)))
}
