package cli

import (
	"testing"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
)

// A flag may be typed before its command, so its name alone must say whether a value follows.
func TestAFlagTakesAValueInAllCommandsOrInNone(t *testing.T) {
	queue := (&program{name: "turnfold", games: game.Games{nim.Game}}).app().Commands
	takesValue := flagsTakingValues(queue)
	for len(queue) > 0 {
		command := queue[0]
		queue = append(queue[1:], command.Subcommands...)
		for _, flag := range command.Flags {
			_, isSwitch := flag.(*urfave.BoolFlag)
			if name := flag.Names()[0]; takesValue[name] == isSwitch {
				t.Errorf("--%s of %s differs from that of another command", name, command.Name)
			}
		}
	}
}
