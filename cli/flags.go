package cli

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

// commonFlags returns the flags that every command has.
func commonFlags() []urfave.Flag {
	kernels := strings.Join(keys.Kernels(), ", ")
	return []urfave.Flag{
		&urfave.StringFlag{
			Name:        "home",
			Usage:       "keep keys, players and the store in `DIR`",
			EnvVars:     []string{"TURNFOLD_HOME"},
			DefaultText: defaultHome(),
		},
		&urfave.StringFlag{Name: "keyset", Usage: "use the key set `NAME`", Value: keys.Local},
		&urfave.StringFlag{
			Name:        "kernel",
			Usage:       "make keys and proofs with the kernel `NAME`: " + kernels,
			DefaultText: "$TURNFOLD_KERNEL, or the first",
		},
		&urfave.BoolFlag{Name: "json", Usage: "print one JSON object, also on failure"},
	}
}

func defaultHome() string { return filepath.Join(xdg.DataHome, "turnfold") }

func (c call) home() string {
	if home := c.String("home"); home != "" {
		return home
	}
	return defaultHome()
}

func (p *program) gameFlag() urfave.Flag {
	return &urfave.StringFlag{Name: "game", Usage: "the game's `NAME`", Value: p.games[0].Name}
}

// game returns the latest rules of the game that --game names.
func (c call) game() (*rules.Game, error) {
	g, err := c.games.Latest(c.String("game"))
	if rejection, ok := errors.AsType[*game.Rejection](err); ok {
		return nil, usage("%s", rejection.Reason)
	}
	return g, err
}

// numberFlag returns a flag with no default. Its base is fixed, or 010 would be read as octal.
func numberFlag(name, usage string) *urfave.IntFlag {
	return &urfave.IntFlag{Name: name, Usage: usage, Base: 10, DefaultText: "none"}
}

// positive returns a number flag, or 0 if it is not given and has no default.
func (c call) positive(name string) (int, error) {
	n := c.Int(name)
	if c.IsSet(name) && n < 1 {
		return 0, usage("--%s must be 1 or more, not %d", name, n)
	}
	return n, nil
}
