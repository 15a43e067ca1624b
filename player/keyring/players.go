// Package keyring keeps a home's identities: named signing keys, one to a file.
//
// Start with [Folder.Ensure]. Names that differ only in letter case are one name, as
// they are to many file systems, and spaces around a name are no part of it.
package keyring

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/gofrs/flock"
	"golang.org/x/text/unicode/norm"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

var (
	// ErrName reports a name that no identity can have.
	ErrName = errors.New("a player's name is 1 to 48 letters, digits, spaces and . _ - ' that starts with a letter or digit")
	// ErrUnknown reports a name that no identity has.
	ErrUnknown = errors.New("this home has no player of that name")
	// ErrExists reports a name that is taken.
	ErrExists = errors.New("there is already a player of that name")

	namePattern = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN ._'-]*$`)
	format      = jsonfile.Format{Name: "turnfold-player", Version: 1, MaxBytes: 4096}
)

// An Identity is a name and its secret key.
type Identity struct {
	Name string            `json:"name"`
	Key  action.PrivateKey `json:"secret_key"`
}

type file struct {
	jsonfile.Header
	Identity
}

// A Folder is where identities are kept. It need not exist yet.
type Folder string

func (f Folder) path(name string) (string, error) {
	name = strings.TrimSpace(name)
	if !namePattern.MatchString(name) || utf8.RuneCountInString(name) > 48 {
		return "", fmt.Errorf("%w, not %.60q", ErrName, name)
	}
	return filepath.Join(string(f), norm.NFC.String(strings.ToLower(name))+".json"), nil
}

// Create makes an identity that only its owner can read. It never replaces one.
func (f Folder) Create(name string) (*Identity, error) {
	path, err := f.path(name)
	if err != nil {
		return nil, err
	}
	key, err := action.GenerateKey(rand.Reader)
	if err != nil {
		return nil, err
	}
	identity := Identity{strings.TrimSpace(name), *key}
	text, err := jsonfile.Marshal(file{format.Header(), identity})
	if err != nil {
		return nil, err
	}
	err = f.writeNew(path, text)
	if errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("%w: %s", ErrExists, name)
	}
	return &identity, err
}

// writeNew fails with [fs.ErrExist] if path exists. A lock makes writers take turns,
// because the hard link that would otherwise decide their race is missing on exFAT.
func (f Folder) writeNew(path string, text []byte) (err error) {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(string(f), ".lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	_, err = os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return atomicfile.Write(path, text, 0o600)
	}
	return cmp.Or(err, fs.ErrExist)
}

// Get returns the identity with this name.
func (f Folder) Get(name string) (*Identity, error) {
	path, err := f.path(name)
	if err != nil {
		return nil, err
	}
	identity, err := read(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w: %s", ErrUnknown, name)
	}
	return identity, err
}

// Ensure returns the identity with this name, and whether it had to be made.
func (f Folder) Ensure(name string) (_ *Identity, made bool, err error) {
	identity, err := f.Get(name)
	if !errors.Is(err, ErrUnknown) {
		return identity, false, err
	}
	identity, err = f.Create(name)
	if errors.Is(err, ErrExists) {
		identity, err = f.Get(name) // another process was quicker
		return identity, false, err
	}
	return identity, true, err
}

// List returns every identity, in order of name.
func (f Folder) List() (identities []*Identity, err error) {
	entries, err := os.ReadDir(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".json"); ok && namePattern.MatchString(name) {
			identity, err := read(filepath.Join(string(f), entry.Name()))
			if err != nil {
				return nil, err
			}
			identities = append(identities, identity)
		}
	}
	return identities, nil
}

func read(path string) (*Identity, error) {
	r, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	f, err := jsonfile.Read[file](r, format)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &f.Identity, nil
}
