// Package player lets players on different machines play by passing one
// match file. Start with a [Desk].
//
// No circuit can see a rewind, so the desk does. It writes down each match as it
// leaves, before any signature or secret in it is released, and signs only what
// extends that copy. The same record holds the player's seed and secret.
//
// A referee's desk signs a timeout only once a [Notice] has run out unanswered.
package player

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// ErrForked reports a file that does not extend what this player has signed.
var ErrForked = errors.New("forked history")

var journalFormat = jsonfile.Format{Name: "turnfold-journal", Version: 1, MaxBytes: 2 * game.MaxMatchBytes}

// An entry is all that one party keeps of one match.
type entry struct {
	jsonfile.Header
	Seed   action.Seed    `json:"seed"`
	Secret jsontext.Value `json:"secret,omitzero"`
	// Match is the latest that the party released, with any ending that it has seen
	// since. It was made from the file with the fingerprint Input, on the request with
	// the fingerprint Request.
	Match   game.Match `json:"match"`
	Input   string     `json:"input"`
	Request string     `json:"request"`
}

// path files a match by its nonce, and not by its ID. A seed is then never used
// for two setups, even by an opponent who offers one nonce twice.
func (d Desk) path(nonce game.Nonce) string {
	return filepath.Join(d.folder(), hex.EncodeToString(nonce[:])+".json")
}

func (d Desk) folder() string { return filepath.Join(d.Dir, d.Me.Public().String()) }

// readEntry returns nil if there is no entry.
func readEntry(path string) (*entry, error) {
	return readKept(path, func(r io.Reader) (*entry, error) { return jsonfile.Read[entry](r, journalFormat) })
}

// readKept decodes a file of the home, or returns nil if there is none.
func readKept[T any](path string, decode func(io.Reader) (*T, error)) (*T, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	kept, err := decode(f)
	if err != nil {
		// Not wrapped: the fault is the home's, and not that of the user's file.
		return nil, fmt.Errorf("the record %s is damaged: %s", path, err.Error())
	}
	return kept, nil
}

func (e *entry) write(path string) error {
	e.Header = journalFormat.Header()
	text, err := jsonfile.Marshal(e)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, text, 0o600)
}

// Matches returns the latest copy of each match that the party has signed in.
func (d Desk) Matches() (matches []*game.Match, err error) {
	files, err := os.ReadDir(d.folder())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".json" {
			e, err := readEntry(filepath.Join(d.folder(), file.Name()))
			if err != nil {
				return nil, err
			}
			matches = append(matches, &e.Match)
		}
	}
	return matches, nil
}

// merge returns what file adds to the recorded match, on top of that record. A
// signature or proof in the recorded part is the record's own, which was verified.
func merge(recorded, file *game.Match) (*game.Match, error) {
	seated := len(recorded.Setup.Players)
	signed := len(recorded.Actions)
	offered := file.Setup
	offered.Players = offered.Players[:min(seated, len(offered.Players))]
	if !bytes.Equal(canonical(offered), canonical(recorded.Setup)) || len(file.Consents) != len(recorded.Consents) {
		return nil, fmt.Errorf("%w: the file's setup is not the one that you took part in", ErrForked)
	}
	if len(file.Actions) < signed {
		return nil, fmt.Errorf("%w: the file stops at action %d, and you have signed up to %d", ErrForked, len(file.Actions), signed)
	}
	for i, a := range recorded.Actions {
		if !bytes.Equal(decision(a), decision(file.Actions[i])) {
			return nil, fmt.Errorf("%w: action %d is not the one in the history that you signed", ErrForked, i+1)
		}
	}
	if sent := recorded.Pending; sent != nil && !follows(*sent, file.Actions[signed:], file.Pending) {
		return nil, fmt.Errorf("%w: the file does not have action %d, which you have sent", ErrForked, signed+1)
	}
	merged := &game.Match{Agreement: file.Agreement, Actions: slices.Concat(recorded.Actions, file.Actions[signed:]), Pending: file.Pending}
	merged.Consents = slices.Clone(file.Consents)
	for seat, consent := range recorded.Consents {
		if consent != nil {
			merged.Consents[seat] = consent
		}
	}
	return merged, nil
}

// follows reports whether what came next may follow an attack that was sent: that
// attack itself, a resignation or a timeout.
func follows(sent action.Signed, since []action.Signed, pending *action.Signed) bool {
	next := pending
	if len(since) > 0 {
		next = new(since[0])
		next.Countersignature = action.Countersignature{}
	}
	return next != nil && (bytes.Equal(decision(*next), decision(sent)) || len(since) > 0 && isForfeit(next.Kind))
}

func isForfeit(kind string) bool { return kind == action.Resign || kind == action.Timeout }

// decision is the part of an action that the history holds.
func decision(a action.Signed) []byte {
	a.Signature = action.Signature{}
	a.Countersignature.Signature = action.Signature{}
	a.Proof = nil
	return canonical(a)
}

func canonical[T any](v T) []byte {
	text, err := json.Marshal(v)
	if err == nil {
		err = (*jsontext.Value)(&text).Canonicalize(jsontext.CanonicalizeRawInts(false))
	}
	if err != nil {
		panic(err) // all that is compared has been read from JSON
	}
	return text
}

func fingerprint[T any](v T) string {
	sum := sha256.Sum256(canonical(v))
	return hex.EncodeToString(sum[:])
}
