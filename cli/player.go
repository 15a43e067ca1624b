package cli

import (
	"errors"
	"fmt"
	"io"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/keyring"
	"github.com/turnfold/turnfold/standings"
)

func (p *program) player() *urfave.Command {
	return group("player", "make, list and move identities",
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
		p.command(command{
			name:    "import",
			summary: "add a key that was saved from a browser or another home",
			args:    []string{"FILE"},
			example: "player import red.key.json",
			flags:   []urfave.Flag{&urfave.StringFlag{Name: "as", Usage: "call it `NAME` in this home"}},
			run:     importPlayer,
		}),
		p.command(command{
			name:    "export",
			summary: "save a secret key, for a browser or another home",
			args:    []string{"NAME"},
			example: "player export red -o red.key.json",
			flags:   []urfave.Flag{outputFlag("write the key to `FILE`")},
			run:     exportPlayer,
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

func importPlayer(c call) error {
	saved, err := readFile(c.Args().First(), player.ReadIdentity)
	if err != nil {
		return err
	}
	name := saved.Name
	if c.IsSet("as") {
		name = c.String("as")
	}
	identity, err := c.identities().Get(name)
	if err != nil || identity.Key.Public() != saved.Key.Public() {
		identity, err = c.identities().Add(name, saved.Key)
	}
	if errors.Is(err, keyring.ErrExists) || errors.Is(err, keyring.ErrName) {
		return fmt.Errorf("%w; choose another with --as NAME", err)
	}
	if err != nil {
		return err
	}
	imported := publicPartOf(identity)
	return report(c, imported, imported.describe)
}

func exportPlayer(c call) error {
	identity, err := c.identities().Get(c.Args().First())
	if err != nil {
		return err
	}
	text, err := identity.Marshal()
	if err != nil {
		return err
	}
	out, err := c.requiredOutput()
	if err != nil {
		return err
	}
	if err := out.writeSecret(text); err != nil {
		return err
	}
	c.notice("Wrote the key to %s. Whoever reads it can play as %s.", out, printable(identity.Name))
	exported := publicPartOf(identity)
	return report(c, exported, exported.describe)
}

// exportedKeyKind never replaces another key, of which the file may be the only copy.
func (c call) exportedKeyKind() fileKind {
	isSameKey := func(path string) bool {
		old, err := readFile(path, player.ReadIdentity)
		if err != nil {
			return false
		}
		exported, err := c.knownPlayer(c.Args().First())
		return err == nil && old.Key.Public() == exported.Public()
	}
	return fileKind{name: "this player's key", describes: isSameKey}
}

// writeSecret makes a file that only its owner can read.
func (o output) writeSecret(text []byte) error { return atomicfile.Write(string(o), text, 0o600) }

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
