// Package keyring keeps a home's identities: named signing keys, one to a file.
//
// Get a [Folder] from [InHome], and call [Folder.Ensure]. Names that differ only in letter
// case are one name, as they are to many file systems. Spaces around a name are no part of it.
package keyring

import (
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
	"github.com/turnfold/turnfold/player"
)

const (
	maxNameLength = 48
	extension     = ".json"
	lockFile      = ".lock"
)

var (
	// ErrName reports a name that no identity can have.
	ErrName = fmt.Errorf("a player's name is 1 to %d letters, digits, spaces and . _ - ' "+
		"that starts with a letter or digit", maxNameLength)
	// ErrUnknown reports a name that no identity has.
	ErrUnknown = errors.New("this home has no player of that name")
	// ErrExists reports a name that is taken.
	ErrExists = errors.New("there is already a player of that name")
)

var namePattern = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN ._'-]*$`)

// An Identity is a name and its secret key.
type Identity = player.Identity

// A Folder is where identities are kept. It need not exist yet.
type Folder string

// InHome returns the folder of a home's identities.
func InHome(home string) Folder { return Folder(filepath.Join(home, "players")) }

func (f Folder) path(name string) (string, error) {
	name = strings.TrimSpace(name)
	if !namePattern.MatchString(name) || utf8.RuneCountInString(name) > maxNameLength {
		return "", fmt.Errorf("%w, not %.60q", ErrName, name)
	}
	return filepath.Join(string(f), norm.NFC.String(strings.ToLower(name))+extension), nil
}

// Create makes an identity that only its owner can read. It never replaces one.
func (f Folder) Create(name string) (*Identity, error) {
	key, err := action.GenerateKey(rand.Reader)
	if err != nil {
		return nil, err
	}
	return f.Add(name, *key)
}

// Add is [Folder.Create] for a key that was made elsewhere.
func (f Folder) Add(name string, key action.PrivateKey) (*Identity, error) {
	path, err := f.path(name)
	if err != nil {
		return nil, err
	}
	identity := Identity{Name: strings.TrimSpace(name), Key: key}
	text, err := identity.Marshal()
	if err != nil {
		return nil, err
	}
	err = f.writeNew(path, text)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%w: %s", ErrExists, name)
	}
	if err != nil {
		return nil, err
	}
	return &identity, nil
}

// writeNew fails with [fs.ErrExist] if path exists. A lock makes writers take turns,
// because the hard link that would otherwise decide their race is missing on exFAT.
func (f Folder) writeNew(path string, text []byte) (err error) {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(string(f), lockFile))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	_, err = os.Lstat(path)
	if err == nil {
		return fs.ErrExist
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return atomicfile.Write(path, text, 0o600)
}

// Get returns the identity with this name.
func (f Folder) Get(name string) (*Identity, error) {
	path, err := f.path(name)
	if err != nil {
		return nil, err
	}
	identity, err := read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: %s", ErrUnknown, name)
	}
	return identity, err
}

// Ensure returns the identity with this name, and whether it had to be made.
func (f Folder) Ensure(name string) (identity *Identity, made bool, err error) {
	identity, err = f.Get(name)
	if !errors.Is(err, ErrUnknown) {
		return identity, false, err
	}
	identity, err = f.Create(name)
	if errors.Is(err, ErrExists) {
		// Another process has just made it.
		identity, err = f.Get(name)
		return identity, false, err
	}
	return identity, err == nil, err
}

// List returns every identity, in order of name.
func (f Folder) List() ([]*Identity, error) {
	entries, err := os.ReadDir(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var identities []*Identity
	for _, entry := range entries {
		name, isJSON := strings.CutSuffix(entry.Name(), extension)
		if !isJSON || !namePattern.MatchString(name) {
			continue
		}
		identity, err := read(filepath.Join(string(f), entry.Name()))
		if err != nil {
			return nil, err
		}
		identities = append(identities, identity)
	}
	return identities, nil
}

func read(path string) (*Identity, error) {
	r, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	identity, err := player.ReadIdentity(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return identity, nil
}
