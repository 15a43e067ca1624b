//go:build !js

package browser

import (
	"fmt"
	"os"

	"github.com/turnfold/turnfold/browser/internal/fingerprint"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
)

// Main serves JavaScript's calls when it is built for js/wasm. Anywhere else it prints a fingerprint of the games'
// rules and exits, which is how a server checks that some source has the same rules as itself.
func Main(first *rules.Game, more ...*rules.Game) {
	text, err := fingerprint.Of(append(game.Games{first}, more...))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Print(text)
	os.Exit(0)
}
