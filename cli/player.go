package cli

import (
	"errors"
	"fmt"
	"io"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/player/keyring"
	"github.com/turnfold/turnfold/standings"
)

func (p *program) player() *urfave.Command {
	return group("player", "make and list identities",
		p.command(command{
			name:    "new",
			summary: "make a signing key",
			args:    []string{"NAME"},
			example: "player new red",
			run:     newPlayer,
		}),
		p.command(command{
			name:    "list",
			summary: "list this home's players and their public keys",
			example: "player list",
			run:     listPlayers,
		}),
	)
}

// A publicIdentity is a player of the home, without the secret key.
type publicIdentity struct {
	Name string           `json:"name"`
	Key  action.PublicKey `json:"key"`
}

func publicPartOf(identity *keyring.Identity) publicIdentity {
	return publicIdentity{Name: identity.Name, Key: identity.Key.Public()}
}

func (i publicIdentity) describe(w io.Writer) { fmt.Fprintf(w, "%s  %s\n", i.Key, printable(i.Name)) }

func newPlayer(c call) error {
	identity, err := c.identities().Create(c.Args().First())
	if err != nil {
		return err
	}
	made := publicPartOf(identity)
	return report(c, made, made.describe)
}

type identityList struct {
	Players []publicIdentity `json:"players"`
}

func (l identityList) describe(w io.Writer) {
	for _, identity := range l.Players {
		identity.describe(w)
	}
}

func listPlayers(c call) error {
	identities, err := c.identities().List()
	if err != nil {
		return err
	}
	var list identityList
	for _, identity := range identities {
		list.Players = append(list.Players, publicPartOf(identity))
	}
	return report(c, list, list.describe)
}

func (c call) identities() keyring.Folder { return keyring.InHome(c.home()) }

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
	value := c.String(flag)
	if key, err := standings.ParseKey(value); err == nil {
		return &key, nil
	}
	signer, err := c.knownPlayer(value)
	if errors.Is(err, keyring.ErrUnknown) || errors.Is(err, keyring.ErrName) {
		return nil, usage("--%s needs 64 hex digits or the name of a player in this home, not %.70q", flag, value)
	}
	if err != nil {
		return nil, err
	}
	return new(signer.Public()), nil
}
