package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/filejournal"
	"github.com/turnfold/turnfold/player/keyring"
	"github.com/turnfold/turnfold/server/internal/refereekey"
	"github.com/turnfold/turnfold/storage"
)

// These folders of a home belong to the commands and to the server.
const (
	unsentFolder = "unsent"
	tokensFolder = "tokens"
)

// A Fault is a file or folder of a home that is not as it was written.
type Fault struct {
	Path string
	// Err is a sentence that names the file.
	Err error
}

// Damage is the error that lists all the faults of a home.
type Damage []Fault

func (d Damage) Error() string {
	if len(d) == 1 {
		return d[0].Err.Error()
	}
	return fmt.Sprintf("%v (and %d more)", d[0].Err, len(d)-1)
}

// Check reads all that a backup would hold, with the folder store as the home's store,
// and changes none of it. It returns [Damage] if any of that is at fault. Any other error
// means that the store cannot be judged, as when it is locked or from a later release.
func Check(home, store string) error {
	c := checker{home: home}
	if err := c.checkStore(store); err != nil {
		return err
	}
	keys.Check(home, c.report)
	c.eachFile(string(filejournal.InHome(home)), ".json", checkJournalEntry)
	c.eachFile(string(keyring.InHome(home)), ".json", c.checkPlayer)
	c.eachFile(filepath.Join(home, unsentFolder), ".json", checkProof)
	c.eachFile(filepath.Join(home, tokensFolder), "", checkToken)
	if err := refereekey.CheckFile(home); err != nil {
		c.report(refereekey.File(home), err)
	}
	if len(c.damage) > 0 {
		return c.damage
	}
	return nil
}

type checker struct {
	home   string
	damage Damage
}

func (c *checker) report(path string, fault error) {
	c.damage = append(c.damage, Fault{Path: path, Err: fault})
}

func (c *checker) hasFaultIn(dir string) bool {
	return slices.ContainsFunc(c.damage, func(f Fault) bool { return filepath.Dir(f.Path) == dir })
}

func (c *checker) checkStore(dir string) error {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	// The folder may be a snapshot, whose name would mean nothing to a user.
	own := filepath.Join(c.home, Store)
	store, err := storage.Open(dir, storage.Options{ReadOnly: true})
	switch {
	case errors.Is(err, storage.ErrNotFound):
		return nil
	case errors.Is(err, storage.ErrDamaged):
		c.report(own, errors.New(strings.ReplaceAll(err.Error(), dir, own)))
		return nil
	case err != nil:
		return err
	}
	for _, fault := range store.CheckRecords() {
		c.report(own, fault)
	}
	if err := refereekey.CheckKept(c.home, store); err != nil {
		c.report(refereekey.File(c.home), err)
	}
	return store.Close()
}

// eachFile checks the files under dir that have an extension and are not hidden.
func (c *checker) eachFile(dir, extension string, check func(path string) error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.report(dir, err)
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
			continue
		case entry.IsDir():
			c.eachFile(path, extension, check)
		case filepath.Ext(path) == extension:
			if err := check(path); err != nil {
				c.report(path, err)
			}
		}
	}
}

// checkPlayer reads a player's key, and their record of each match.
func (c *checker) checkPlayer(path string) error {
	name := strings.TrimSuffix(filepath.Base(path), ".json")
	identity, err := keyring.Folder(filepath.Dir(path)).Get(name)
	if errors.Is(err, keyring.ErrName) || errors.Is(err, keyring.ErrUnknown) {
		return nil // No command would read a file of that name.
	}
	if err != nil {
		return err
	}
	journal := filejournal.InHome(c.home)
	records := journal.Describe(identity.Key.Public().String())
	if c.hasFaultIn(records) {
		return nil // The same fault would be reported twice.
	}
	owner := player.Player{Signer: &identity.Key, Journal: journal}
	if _, err := owner.Matches(context.Background()); err != nil {
		c.report(records, err)
	}
	return nil
}

// checkJournalEntry checks only the syntax. The records of the home's own players are
// read in full by checkPlayer.
func checkJournalEntry(path string) error {
	return checkFile(path, func(r io.Reader) error {
		text, err := jsonfile.Text(r, player.MaxEntryBytes)
		if err != nil {
			return err
		}
		return json.Unmarshal(text, new(jsontext.Value))
	})
}

func checkProof(path string) error {
	return checkFile(path, func(r io.Reader) error {
		_, err := aggregator.ReadProof(r)
		return err
	})
}

func checkFile(path string, decode func(io.Reader) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	if err := decode(f); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}

func checkToken(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if strings.TrimSpace(string(text)) == "" {
		return fmt.Errorf("%s is empty; delete it, and the server makes a new token", path)
	}
	return nil
}
