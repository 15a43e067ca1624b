// Package fingerprint tells whether two programs have the same rules.
package fingerprint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
)

// Of returns a line for each game, with the digest of its action circuit. That covers every rule of the game and of
// the engine. The circuits are compiled, since a game's pins would not show that its source has been edited.
func Of(games game.Games) (string, error) {
	var text strings.Builder
	for _, g := range games {
		circuit := keys.ActionCircuit(g)
		compiled, err := snark.Compile(circuit.Curve, circuit.New())
		if err != nil {
			return "", fmt.Errorf("compile %s: %w", circuit.Name, err)
		}
		fmt.Fprintf(&text, "%s %x\n", circuit.Name, compiled.Digest())
	}
	return text.String(), nil
}

// Compare fails unless other has the fingerprint of each of the games. It names the first that differs.
func Compare(games game.Games, other string) error {
	own, err := Of(games)
	if err != nil {
		return err
	}
	otherLines := slices.Collect(strings.Lines(other))
	for line := range strings.Lines(own) {
		if !slices.Contains(otherLines, line) {
			circuit, _, _ := strings.Cut(line, " ")
			return fmt.Errorf("its rules for %s are not this program's", circuit)
		}
	}
	return nil
}
