package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/player/keyring"
	"github.com/turnfold/turnfold/standings"
)

func (c call) identities() keyring.Folder { return keyring.Folder(filepath.Join(c.home(), "players")) }

// ensurePlayer returns the key of an identity, which it makes if the name is new.
func (c call) ensurePlayer(name string) (action.Signer, error) {
	identity, made, err := c.identities().Ensure(name)
	if err != nil {
		return nil, err
	}
	if made {
		c.notice("Made a new player, %s, in %s.", name, c.identities())
	}
	return &identity.Key, nil
}

func (c call) knownPlayer(name string) (action.Signer, error) {
	identity, err := c.identities().Get(name)
	if err != nil {
		return nil, err
	}
	return &identity.Key, nil
}

// playerKey returns the key that a flag gives, in hex or as the name of one of the
// home's players, or nil if the flag is absent.
func (c call) playerKey(flag string) (*action.PublicKey, error) {
	if !c.IsSet(flag) {
		return nil, nil
	}
	if key, err := standings.ParseKey(c.String(flag)); err == nil {
		return &key, nil
	}
	signer, err := c.knownPlayer(c.String(flag))
	if errors.Is(err, keyring.ErrUnknown) || errors.Is(err, keyring.ErrName) {
		return nil, usage("--%s needs 64 hex digits or the name of a player in this home, not %.70q", flag, c.String(flag))
	} else if err != nil {
		return nil, err
	}
	return new(signer.Public()), nil
}

func (p *program) player() *urfave.Command {
	return group("player", "make and list identities",
		p.command(command{name: "new", summary: "make a signing key", args: []string{"NAME"}, example: "player new red", run: newPlayer}),
		p.command(command{name: "list", summary: "list this home's players and their public keys", example: "player list", run: listPlayers}),
	)
}

type playerResult struct {
	Name string           `json:"name"`
	Key  action.PublicKey `json:"key"`
}

func (r playerResult) describe(w io.Writer) { fmt.Fprintf(w, "%s  %s\n", r.Key, printable(r.Name)) }

func newPlayer(c call) error {
	identity, err := c.identities().Create(c.Args().First())
	if err != nil {
		return err
	}
	result := playerResult{identity.Name, identity.Key.Public()}
	return report(c, result, result.describe)
}

func listPlayers(c call) error {
	identities, err := c.identities().List()
	if err != nil {
		return err
	}
	var results []playerResult
	for _, identity := range identities {
		results = append(results, playerResult{identity.Name, identity.Key.Public()})
	}
	return report(c, map[string][]playerResult{"players": results}, func(w io.Writer) {
		for _, result := range results {
			result.describe(w)
		}
	})
}
