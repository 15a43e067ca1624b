// Package refereekey keeps the key with which a server referees its live matches. Call [Ensure].
package refereekey

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/storage"
)

var format = jsonfile.Format{Name: "turnfold-referee", Version: 1, MaxBytes: 4096}

// A keyFile has the public key too, so that a changed digit of the secret is noticed.
type keyFile struct {
	jsonfile.Header
	Public action.PublicKey  `json:"key"`
	Secret action.PrivateKey `json:"secret_key"`
}

// The store has the public key, so that the loss of the file is noticed.
const keyRows storage.Table[action.PublicKey] = "referee"

const keyName = "key"

// File is where a home keeps the key.
func File(home string) string { return filepath.Join(home, "referee.json") }

// Ensure returns a home's key, and makes one if there is none. It warns if the store was used with another.
// If home is "", the key is new, and is kept nowhere.
func Ensure(home string, store *storage.Store, log *slog.Logger) (*action.PrivateKey, error) {
	if home == "" {
		return action.GenerateKey(rand.Reader)
	}
	key, err := readFile(File(home))
	if key == nil && err == nil {
		key, err = create(home)
	}
	if err != nil {
		return nil, err
	}
	earlier, err := keyRows.Get(store, keyName)
	if err != nil {
		return nil, err
	}
	if earlier != nil && *earlier == key.Public() {
		return key, nil
	}
	if earlier != nil {
		const message = "the referee's key has changed; to referee the competitions that name the earlier one, " +
			"copy the file from a backup"
		log.Warn(message, "file", File(home), "earlier", earlier)
	}
	err = store.Commit(keyRows.Put(keyName, key.Public()))
	if storage.IsFull(err) {
		return key, nil // A server with a full disk still answers reads, and the next start stores the row.
	}
	return key, err
}

func create(home string) (*action.PrivateKey, error) {
	key, err := action.GenerateKey(rand.Reader)
	if err != nil {
		return nil, err
	}
	text, err := jsonfile.Marshal(keyFile{Header: format.Header(), Public: key.Public(), Secret: *key})
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(File(home)), 0o700); err != nil {
		return nil, err
	}
	return key, atomicfile.Write(File(home), text, 0o600)
}

// CheckFile fails if a home has a key that is damaged.
func CheckFile(home string) error {
	_, err := readFile(File(home))
	return err
}

// CheckKept fails if a home has lost the key with which its store was used. It leaves damage to [CheckFile].
func CheckKept(home string, store *storage.Store) error {
	needed, err := keyRows.Get(store, keyName)
	if needed == nil {
		return err
	}
	key, err := readFile(File(home))
	if err == nil && (key == nil || key.Public() != *needed) {
		return fmt.Errorf("%s should hold the referee's key %s; copy it from a backup", File(home), needed)
	}
	return nil
}

// readFile returns nil if there is no file.
func readFile(path string) (*action.PrivateKey, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	file, err := jsonfile.Read[keyFile](f, format)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %s", path, err.Error())
	}
	if file.Secret == (action.PrivateKey{}) || file.Secret.Public() != file.Public {
		return nil, fmt.Errorf("%s is damaged: its secret is not that of its key", path)
	}
	return &file.Secret, nil
}

// Derive returns a secret that follows from the key and a purpose, and so needs no storing.
func Derive(key *action.PrivateKey, purpose string) [sha256.Size]byte {
	secret, _ := key.MarshalText() // This never fails.
	prf := hmac.New(sha256.New, secret)
	prf.Write([]byte(purpose))
	return [sha256.Size]byte(prf.Sum(nil))
}
