package calls

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/wire"
)

// maxNameLength is as much as a roster takes.
const maxNameLength = 100

// A party names the player who makes a call. Its name is empty for a spectator.
type party struct {
	As string `json:"as"`
}

// A publicPlayer is an identity without its secret.
type publicPlayer struct {
	Name string           `json:"name"`
	Key  action.PublicKey `json:"key"`
}

func publicOf(identity *player.Identity) publicPlayer {
	return publicPlayer{Name: identity.Name, Key: identity.Key.Public()}
}

// entryOf names a player's entry. As in a home, neither letter case nor the spaces around a name count.
func entryOf(name string) (string, error) {
	name = strings.TrimSpace(name)
	if name == "" || utf8.RuneCountInString(name) > maxNameLength {
		return "", usage("a player's name has 1 to %d characters", maxNameLength)
	}
	return hex.EncodeToString([]byte(strings.ToLower(name))), nil
}

func (e *Engine) readIdentity(ctx context.Context, entry string) (*player.Identity, error) {
	file, err := e.players.Open(ctx, entry)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return player.ReadIdentity(file)
}

func (e *Engine) identity(ctx context.Context, name string) (*player.Identity, error) {
	entry, err := entryOf(name)
	if err != nil {
		return nil, err
	}
	identity, err := e.readIdentity(ctx, entry)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &Failure{Code: "unknown_player", Message: fmt.Sprintf("there is no key here for %q", name)}
	}
	return identity, err
}

// keepUnlessNamed stores an identity unless one has its name, and returns whichever is then stored.
func (e *Engine) keepUnlessNamed(ctx context.Context, identity *player.Identity) (kept *player.Identity, err error) {
	entry, err := entryOf(identity.Name)
	if err != nil {
		return nil, err
	}
	unlock, err := e.players.Lock(ctx, entry)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, unlock()) }()

	kept, err = e.readIdentity(ctx, entry)
	if !errors.Is(err, fs.ErrNotExist) {
		return kept, err
	}
	file, err := identity.Marshal()
	if err != nil {
		return nil, err
	}
	return identity, e.players.Write(ctx, entry, file)
}

func (e *Engine) listPlayers(ctx context.Context, _ nothing) ([]publicPlayer, error) {
	entries, err := e.players.List(ctx, ".")
	if err != nil {
		return nil, err
	}
	var players []publicPlayer
	for _, entry := range entries {
		identity, err := e.readIdentity(ctx, entry)
		if err != nil {
			return nil, err
		}
		players = append(players, publicOf(identity))
	}
	return players, nil
}

func (e *Engine) ensurePlayer(ctx context.Context, who party) (publicPlayer, error) {
	key, err := action.GenerateKey(rand.Reader)
	if err != nil {
		return publicPlayer{}, err
	}
	kept, err := e.keepUnlessNamed(ctx, &player.Identity{Name: strings.TrimSpace(who.As), Key: *key})
	if err != nil {
		return publicPlayer{}, err
	}
	return publicOf(kept), nil
}

func (e *Engine) exportPlayer(ctx context.Context, who party) (string, error) {
	identity, err := e.identity(ctx, who.As)
	if err != nil {
		return "", err
	}
	file, err := identity.Marshal()
	return string(file), err
}

func (e *Engine) importPlayer(ctx context.Context, request fileRequest) (publicPlayer, error) {
	identity, err := player.ReadIdentity(strings.NewReader(request.File))
	if err != nil {
		return publicPlayer{}, err
	}
	kept, err := e.keepUnlessNamed(ctx, identity)
	if err != nil {
		return publicPlayer{}, err
	}
	if kept.Key.Public() != identity.Key.Public() {
		message := fmt.Sprintf("there is already a player named %q here, with another key", kept.Name)
		return publicPlayer{}, &Failure{Code: "player_exists", Message: message}
	}
	return publicOf(kept), nil
}

func (e *Engine) spectator() player.Player {
	return player.Player{Journal: e.journal, Games: e.games, VerifyingKeys: e.keys, ProvingKeys: e.keys}
}

// signer returns a named player's side of any match.
func (e *Engine) signer(ctx context.Context, who party) (player.Player, error) {
	identity, err := e.identity(ctx, who.As)
	if err != nil {
		return player.Player{}, err
	}
	me := e.spectator()
	me.Signer = &identity.Key
	return me, nil
}

func (e *Engine) signerOrSpectator(ctx context.Context, who party) (player.Player, error) {
	if who.As == "" {
		return e.spectator(), nil
	}
	return e.signer(ctx, who)
}

type signingRequest struct {
	party
	Request wire.Request `json:"request"`
}

// signRequest signs a word to a competition's lobby, which can never pass for a message of a game.
func (e *Engine) signRequest(ctx context.Context, r signingRequest) (wire.Request, error) {
	identity, err := e.identity(ctx, r.As)
	if err != nil {
		return wire.Request{}, err
	}
	return r.Request.Sign(&identity.Key)
}

func newInvitation(context.Context, nothing) (string, error) { return wire.NewInvitation(), nil }
