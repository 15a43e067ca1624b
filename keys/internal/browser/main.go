// Browser does what a player's browser must do, with no home: it signs and proves a secret
// action of Wolf, and then replays the match and verifies that proof. The tests of package
// keys build it as WebAssembly, and run it under Node.
//
// Usage:
//
//	browser VERIFYING-KEYS PROVING-KEY > match.json
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/wolf"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) != 2 {
		return errors.New("usage: browser VERIFYING-KEYS PROVING-KEY")
	}
	// A browser would fetch these two from a server.
	verifyingKeys, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	provingKey, err := os.ReadFile(args[1])
	if err != nil {
		return err
	}

	verifier, err := keys.ReadVerifier(bytes.NewReader(verifyingKeys))
	if err != nil {
		return err
	}
	circuit := keys.ActionCircuit(wolf.Game)
	vk, err := verifier.Key(circuit.Name)
	if err != nil {
		return err
	}
	prover, err := keys.ReadProver(ctx, circuit, vk, bytes.NewReader(provingKey), keys.Options{})
	if err != nil {
		return err
	}

	matchFile, err := playFirstAction(ctx, prover)
	if err != nil {
		return err
	}
	if err := replay(matchFile, verifier); err != nil {
		return err
	}
	_, err = os.Stdout.Write(matchFile)
	return err
}

// playFirstAction hides the wolf, which takes a signature and a proof, and returns the match file.
func playFirstAction(ctx context.Context, prover *keys.Prover) ([]byte, error) {
	hotseat, nextAction, err := game.Simulation{Game: wolf.Game, Keys: prover}.Start(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := hotseat.Play(ctx, nextAction()); err != nil {
		return nil, err
	}
	return hotseat.Match.Marshal()
}

func replay(matchFile []byte, verifier *keys.Verifier) error {
	match, err := game.ReadMatch(bytes.NewReader(matchFile))
	if err != nil {
		return err
	}
	_, err = match.Replay(game.Games{wolf.Game}, verifier, nil)
	return err
}
