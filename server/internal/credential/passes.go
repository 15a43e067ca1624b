package credential

import (
	"crypto/sha256"
	"strings"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/player/wire"
)

// Passes is the secret from which a server makes passes. They serve for as long as it stays the same.
type Passes [sha256.Size]byte

// Issue returns a player's pass for a competition.
func (p Passes) Issue(competition string, player action.PublicKey) wire.Pass {
	return wire.Pass(player.String() + "." + tag(p, player.String()+competition))
}

// Holder returns the player whose pass this is, or nil for no pass. It fails for one that it did not issue.
func (p Passes) Holder(competition string, pass wire.Pass) (*action.PublicKey, error) {
	if pass == "" {
		return nil, nil
	}
	var player action.PublicKey
	key, given, _ := strings.Cut(string(pass), ".")
	err := player.UnmarshalText([]byte(key))
	if err != nil || !hasTag(p, key+competition, given) {
		return nil, httpapi.Errorf(httpapi.CodeUnauthorized, "the pass is not one for %s; sign in again", competition)
	}
	return &player, nil
}
