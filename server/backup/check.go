package backup

import (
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
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/keyring"
	"github.com/turnfold/turnfold/storage"
)

// matches is the folder of what each player and referee keeps of their matches.
const matches = "matches"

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
	c.eachFile(matches, ".json", checkJSON)
	c.eachFile("players", ".json", c.checkPlayer)
	c.eachFile("unsent", ".json", checkProof)
	c.eachFile("tokens", "", checkToken)
	if len(c.damage) > 0 {
		return c.damage
	}
	return nil
}

type checker struct {
	home   string
	damage Damage
}

func (c *checker) report(path string, fault error) { c.damage = append(c.damage, Fault{path, fault}) }

func (c *checker) checkStore(dir string) error {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	own := filepath.Join(c.home, Store)
	store, err := storage.Open(dir, storage.Options{ReadOnly: true})
	switch {
	case errors.Is(err, storage.ErrNotFound):
		return nil
	case errors.Is(err, storage.ErrDamaged):
		// The folder may be a snapshot, whose name would mean nothing to a user.
		c.report(own, errors.New(strings.ReplaceAll(err.Error(), dir, own)))
		return nil
	case err != nil:
		return err
	}
	for _, fault := range store.CheckRecords() {
		c.report(own, fault)
	}
	return store.Close()
}

// eachFile checks the files under a folder of the home that have an extension and are not hidden.
func (c *checker) eachFile(folder, extension string, check func(path string) error) {
	dir := filepath.Join(c.home, folder)
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.report(dir, err)
	}
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			c.eachFile(filepath.Join(folder, entry.Name()), extension, check)
		case filepath.Ext(entry.Name()) == extension:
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
		return nil // no command would read a file of that name
	} else if err != nil {
		return err
	}
	desk := player.Desk{Dir: filepath.Join(c.home, matches), Me: &identity.Key}
	folder := filepath.Join(desk.Dir, identity.Key.Public().String())
	isNamed := slices.ContainsFunc(c.damage, func(f Fault) bool { return filepath.Dir(f.Path) == folder })
	if _, err := desk.Matches(); err != nil && !isNamed {
		c.report(folder, err)
	}
	return nil
}

// checkJSON is all that can be asked of a record without its owner's key.
func checkJSON(path string) error {
	return checkFile(path, func(r io.Reader) error {
		text, err := jsonfile.Text(r, 2*game.MaxMatchBytes)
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
	if err == nil && strings.TrimSpace(string(text)) == "" {
		return fmt.Errorf("%s is empty; delete it, and the server makes a new token", path)
	}
	return err
}
