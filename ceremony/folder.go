package ceremony

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/keys"
)

// Read checks that the folder's files are whole and form one chain. It is quick,
// and looks at no point: [Folder.Verify] does.
func (f Folder) Read() (*Transcript, error) {
	following, err := f.readByPrevious()
	if err != nil {
		return nil, err
	}
	// Only digests give the order, so it does not matter if a file has been renamed.
	t := new(Transcript)
	for {
		next, ok := following[t.Digest]
		if !ok {
			break
		}
		if err := t.admit(next.Kind); err != nil {
			return nil, fmt.Errorf("%s: %w: %w", next.name, ErrInvalid, err)
		}
		delete(following, t.Digest)
		t.add(next)
	}
	if len(following) > 0 {
		byName := func(a, b file) int { return strings.Compare(a.name, b.name) }
		stray := slices.MinFunc(slices.Collect(maps.Values(following)), byName)
		const broken = "%w: the chain is broken: %s follows a file %s that is not in it"
		return nil, fmt.Errorf(broken, ErrInvalid, stray.name, stray.Previous.Short())
	}
	return t, nil
}

// readByPrevious returns the folder's files, each under the digest of the one that it follows.
func (f Folder) readByPrevious() (map[keys.Digest]file, error) {
	names, err := f.names()
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, jsonfile.Malformed("the folder has no %s files", extension)
	}
	following := make(map[keys.Digest]file)
	for _, name := range names {
		next, err := f.readFile(name, skipPoints)
		if err != nil {
			return nil, err
		}
		if rival, ok := following[next.Previous]; ok && rival.digest != next.digest {
			const forked = "%w: the chain forks at %s and %s; only one of them can stay"
			return nil, fmt.Errorf(forked, ErrInvalid, rival.name, name)
		}
		following[next.Previous] = next
	}
	return following, nil
}

// names lists the folder's ceremony files in order of name. It skips hidden files, since
// some systems keep notes on a file beside it under such a name.
func (f Folder) names() ([]string, error) {
	entries, err := os.ReadDir(f.Dir)
	if err != nil {
		return nil, unreadable(err)
	}
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == extension && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	return names, nil
}

// readFile is [decode] for a file of the folder, whose name it puts in any error.
func (f Folder) readFile(name string, use func(points io.Reader) error) (file, error) {
	decoded, err := decodePath(filepath.Join(f.Dir, name), use)
	if err != nil {
		return file{}, fmt.Errorf("%s: %w", name, err)
	}
	decoded.name = name
	return decoded, nil
}

func decodePath(path string, use func(points io.Reader) error) (file, error) {
	info, err := os.Stat(path)
	if err != nil {
		return file{}, unreadable(err)
	}
	if !info.Mode().IsRegular() {
		return file{}, jsonfile.Malformed("not a regular file")
	}
	r, err := os.Open(path)
	if err != nil {
		return file{}, unreadable(err)
	}
	defer func() { _ = r.Close() }()
	return decode(r, info.Size(), use)
}

// unreadable reports a failure to read as a fault of the ceremony's files, without the path.
func unreadable(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return jsonfile.Malformed("%w", cause.Err)
	}
	return err
}

// temporaryPath returns a path for a file whose digest is not yet known.
func (f Folder) temporaryPath() string { return filepath.Join(f.Dir, ".tmp-"+rand.Text()) }

// extend adds a step to the folder and to t. The file's name holds its digest, so
// copying one folder into another overwrites nothing.
func (f Folder) extend(t *Transcript, h header, fill func(io.Writer) error) error {
	h.Previous = t.Digest
	next := file{header: h}
	path := f.temporaryPath()
	defer func() { _ = os.Remove(path) }() // It is already gone if all went well.
	err := atomicfile.Stream(path, 0o666, func(w io.Writer) (err error) {
		next.digest, err = encode(w, h, fill)
		return err
	})
	if err != nil {
		return err
	}
	if err := f.checkUnchanged(t); err != nil {
		return err
	}
	next.name = fmt.Sprintf("%03d-%s-%s%s", len(t.Steps), h.Kind, next.digest.Short(), extension)
	if err := atomicfile.Move(path, filepath.Join(f.Dir, next.name)); err != nil {
		return err
	}
	t.add(next)
	return nil
}

// checkUnchanged fails if another step has been added since t was read, since a second
// step from there would fork the chain.
func (f Folder) checkUnchanged(t *Transcript) error {
	names, err := f.names()
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return nil
	}
	if t.Steps == nil {
		return fmt.Errorf("%w: the folder already has a ceremony", ErrRequest)
	}
	now, err := f.Read()
	if err != nil {
		return err
	}
	if now.Digest != t.Digest {
		return fmt.Errorf("%w: %s came first; take it again", ErrRequest, now.Last().File)
	}
	return nil
}
