package game_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/wolf"
)

// A wallet is an [action.Signer] of a program's own, which could as well ask another
// process or machine. It sees only the two digests of each message.
type wallet struct {
	key    *action.PrivateKey
	signed int
}

func (w *wallet) Public() action.PublicKey { return w.key.Public() }

func (w *wallet) Sign(m action.Message) (action.Signature, error) {
	w.signed++
	return w.key.Sign(m)
}

// A match from setup to replay, in which no party needs another's key or seed. The
// comments say where each part runs, and must panics on an error.
func Example() {
	games := game.Games{arena.Game}

	// Each player has a lasting key, and a seed for this match's dice alone.
	redWallet := &wallet{key: must(action.GenerateKey(rand.Reader))}
	red := game.Party{Signer: redWallet}
	blue := game.Party{Signer: must(action.GenerateKey(rand.Reader))}
	must(rand.Read(red.Seed[:]))
	must(rand.Read(blue.Seed[:]))

	// The server proposes a setup, and each player takes the next seat.
	setup := must(game.NewSetup(arena.Game, []byte(`{"max_turns": 1, "pieces": [
		{"id": 1, "seat": 0, "x": 300, "y": 130, "unit": "hero"},
		{"id": 2, "seat": 1, "x": 300, "y": 300, "unit": "swordsman"}]}`), rand.Reader))
	setup.Context = "spring-league"
	setup = setup.Join(arena.Game, red).Join(arena.Game, blue)

	// Each player checks the whole setup and consents. The server checks the consents.
	match := &game.Match{Agreement: game.Agreement{Setup: setup}}
	for _, player := range []game.Party{red, blue} {
		start := must(setup.Begin(games))
		match.Consents = append(match.Consents, must(start.Consent(player)))
	}
	position := must(match.Begin(games, nil))

	// The server appends an action only once it has been applied.
	submit := func(signed action.Signed) {
		transition, err := position.Apply(signed)
		if rejection, ok := errors.AsType[*game.Rejection](err); ok {
			fmt.Println("refused:", rejection.Code)
			return
		}
		match.Actions = append(match.Actions, signed)
		position = must(transition, err).After
		fmt.Printf("accepted: %s, with %d dice\n", signed.Kind, len(transition.Event.Dice))
	}

	// An action needs its own seat's signature.
	move := rules.Action{Seat: 0, Kind: "move", Params: map[string]int{"piece": 1, "x": 300, "y": 250}}
	submit(must(position.Sign(move, blue)))
	submit(must(position.Sign(move, red)))

	// An attack rolls dice, so the defender checks it and then countersigns.
	attack := rules.Action{Seat: 0, Kind: "melee", Params: map[string]int{"piece": 1, "target": 2}, EndTurn: true}
	sent := must(position.Sign(attack, red))
	if err := position.CheckSent(sent); err != nil {
		panic(err)
	}
	submit(must(position.Countersign(sent, blue)))

	// Anyone can replay the match file.
	file := must(match.Marshal())
	read := must(game.ReadMatch(bytes.NewReader(file)))
	end := must(read.Replay(games, nil, nil))
	fmt.Printf("seat %d wins after %d actions\n", *end.Outcome().Winner, end.Actions())
	fmt.Printf("red signed %d messages\n", redWallet.signed)
	// Output:
	// refused: bad_signature
	// accepted: move, with 0 dice
	// accepted: melee, with 3 dice
	// seat 0 wins after 2 actions
	// red signed 3 messages
}

// A player proves each action that uses their secret, on their own machine. The
// server checks that proof, and learns only what the action discloses.
func ExamplePosition_Prove() {
	ctx := context.Background()
	games := game.Games{wolf.Game}

	// Whoever makes these keys could forge secret actions, so players would import them
	// from someone whom both trust.
	home := must(os.MkdirTemp("", "turnfold"))
	defer func() { _ = os.RemoveAll(home) }()
	set := must(keys.Open(home, keys.Local, keys.Options{}))
	prover := must(set.Prover(ctx, keys.ActionCircuit(wolf.Game)))

	setup := must(game.NewSetup(wolf.Game, nil, rand.Reader))
	setup.ActionKey = new(prover.ActionKey())
	players := make([]game.Party, 2)
	for seat := range players {
		players[seat].Signer = must(action.GenerateKey(rand.Reader))
		must(rand.Read(players[seat].Seed[:])) // salts the secret
		setup = setup.Join(wolf.Game, players[seat])
	}
	agreement := game.Agreement{Setup: setup}
	for _, player := range players {
		start := must(setup.Begin(games))
		agreement.Consents = append(agreement.Consents, must(start.Consent(player)))
	}
	position := must(agreement.Begin(games, set.Verifier()))

	players[0].Secret = rules.Hide(wolf.Lair{Sheep: 5})
	for _, a := range []rules.Action{
		{Seat: 0, Kind: "hide"},
		{Seat: 0, Kind: "kill", Params: map[string]int{"sheep": 6}},
		{Seat: 1, Kind: "mark", Params: map[string]int{"sheep": 10}},
		{Seat: 0, Kind: "answer"},
	} {
		// The player signs and proves, and sends only the signed action.
		player := players[a.Seat]
		signed := must(position.Sign(a, player))
		sent := must(position.Prove(ctx, signed, player, prover)).Signed

		// The server needs no secret to apply it.
		transition := must(position.Apply(sent))
		position = transition.After
		fmt.Printf("seat %d %s (proved: %t)\n", a.Seat, transition.Narrate(), sent.Proof != nil)
	}
	// Output:
	// seat 0 hides among the sheep (proved: true)
	// seat 0 kills sheep 6 (proved: true)
	// seat 1 marks sheep 10 (proved: false)
	// seat 0 proves not to be sheep 10, which dies (proved: true)
}
