package cli

import (
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/filejournal"
)

// withAs adds the flag that names who signs.
func withAs(more ...urfave.Flag) []urfave.Flag {
	return append(more, &urfave.StringFlag{Name: "as", Usage: "sign as the player `NAME`"})
}

// An asRule says what a command accepts for --as.
type asRule int

const (
	mustExist   asRule = iota // a player of this home
	mayBeNew                  // any name, for which a key is made if need be
	mayBeAbsent               // a player of this home, or no flag for a spectator
)

// openPlayer returns the player of --as, and the key set of --keyset that it uses.
func (c call) openPlayer(rule asRule) (player.Player, *keys.Set, error) {
	set, err := c.keySet(false)
	if err != nil {
		return player.Player{}, nil, err
	}
	signer, err := c.signerAs(rule)
	if err != nil {
		return player.Player{}, nil, err
	}
	me := player.Player{
		Signer:        signer,
		Journal:       filejournal.InHome(c.home()),
		Games:         c.games,
		VerifyingKeys: set.Verifier(),
		ProvingKeys:   set,
		BeforeConsent: c.agreeToTerms,
	}
	return me, set, nil
}

func (c call) signerAs(rule asRule) (action.Signer, error) {
	switch {
	case !c.IsSet("as") && rule == mayBeAbsent:
		return nil, nil
	case !c.IsSet("as"):
		return nil, usage("%s needs --as NAME", c.Command.Name)
	case rule == mayBeNew:
		return c.ensurePlayer(c.String("as"))
	}
	return c.knownPlayer(c.String("as"))
}
