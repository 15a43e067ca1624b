package bundle

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/turnfold/turnfold/browser/internal/fingerprint"
	"github.com/turnfold/turnfold/browser/js"
	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// A built folder has these beside the files of the JavaScript package.
const (
	wasmFile = "engine.wasm"
	// packedFile is the same in gzip, which takes seconds to make.
	packedFile   = wasmFile + ".gz"
	loaderFile   = "wasm_exec.js"
	manifestFile = "engine.json"
)

var manifestFormat = jsonfile.Format{Name: "turnfold-browser", Version: 1, MaxBytes: 1 << 20}

// An engine is the WebAssembly, and Go's own script that runs it.
type engine struct {
	wasm, loader []byte
}

// A manifest says which program a folder was built from.
type manifest struct {
	jsonfile.Header
	Version string `json:"program"`
	// Rules is the fingerprint of its games.
	Rules string `json:"rules"`
}

// writeFolder writes the manifest last, so that a folder which has one is whole.
func writeFolder(folder string, built engine, m manifest) error {
	files, err := scripts()
	if err != nil {
		return err
	}
	files[wasmFile] = built.wasm
	files[packedFile] = pack(built.wasm)
	files[loaderFile] = built.loader

	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	if err := os.RemoveAll(filepath.Join(folder, manifestFile)); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := atomicfile.Write(filepath.Join(folder, name), files[name], 0o644); err != nil {
			return err
		}
	}
	m.Header = manifestFormat.Header()
	text, err := jsonfile.Marshal(m)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(folder, manifestFile), text, 0o644)
}

// IsBuilt reports whether a folder holds an engine, or a part of one, from [Builder.Build].
func IsBuilt(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, wasmFile))
	return err == nil
}

// scripts returns the files of the JavaScript package, by name.
func scripts() (map[string][]byte, error) {
	names, err := fs.Glob(js.Files, "*")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, name := range names {
		files[name], err = js.Files.ReadFile(name)
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// readFolder returns the engine's files as they are served, by name.
func readFolder(folder string) (map[string]asset, manifest, error) {
	m, err := readManifest(filepath.Join(folder, manifestFile))
	if err != nil {
		return nil, manifest{}, err
	}
	loader, err := os.ReadFile(filepath.Join(folder, loaderFile))
	if err != nil {
		return nil, manifest{}, err
	}
	packed, err := os.ReadFile(filepath.Join(folder, packedFile))
	if err != nil {
		return nil, manifest{}, err
	}
	wasm, err := packedAsset(packed)
	if err != nil {
		return nil, manifest{}, fmt.Errorf("%s is damaged: %w", filepath.Join(folder, packedFile), err)
	}
	return map[string]asset{wasmFile: wasm, loaderFile: plainAsset(loader)}, m, nil
}

func readManifest(path string) (manifest, error) {
	file, err := os.Open(path)
	if err != nil {
		return manifest{}, err
	}
	defer func() { _ = file.Close() }()
	m, err := jsonfile.Read[manifest](file, manifestFormat)
	if err != nil {
		return manifest{}, fmt.Errorf("%s: %w", path, err)
	}
	return *m, nil
}

// readForeignFolder reads a folder that may have been built by any program.
func (b Builder) readForeignFolder(folder string) (map[string]asset, error) {
	assets, m, err := readFolder(folder)
	if err != nil {
		return nil, fmt.Errorf(`%s is not as "browser build" writes it: %w`, folder, err)
	}
	if m.Version != b.version() {
		return nil, fmt.Errorf("%w: %s was built by %.200s, and this is %s",
			ErrOtherRules, folder, m.Version, b.version())
	}
	if err := fingerprint.Compare(b.Games, m.Rules); err != nil {
		return nil, fmt.Errorf("%w: %s was built from other source, and %w", ErrOtherRules, folder, err)
	}
	return assets, nil
}
