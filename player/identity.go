package player

import (
	"io"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

var identityFormat = jsonfile.Format{Name: "turnfold-player", Version: 1, MaxBytes: 4096}

// An Identity is a name and its secret key. A home and a browser save it in the same file.
type Identity struct {
	Name string            `json:"name"`
	Key  action.PrivateKey `json:"secret_key"`
}

type identityFile struct {
	jsonfile.Header
	Identity
}

// ReadIdentity decodes a key file.
func ReadIdentity(r io.Reader) (*Identity, error) {
	file, err := jsonfile.Read[identityFile](r, identityFormat)
	if err != nil {
		return nil, err
	}
	return &file.Identity, nil
}

// Marshal returns the key file. Whoever reads it can sign as the player.
func (i Identity) Marshal() ([]byte, error) {
	return jsonfile.Marshal(identityFile{Header: identityFormat.Header(), Identity: i})
}
