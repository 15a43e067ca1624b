package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/dustin/go-humanize/english"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/rules"
)

func (p *program) open() *urfave.Command {
	return group("open", "take part in a match without a seat, as a buyer of tickets does",
		p.command(command{
			name:    "sign",
			summary: "sign an open action, as a request to the seat that puts it in the match",
			args:    []string{"MATCH", "KIND", "[NAME=VALUE]…"},
			example: "open sign match.json " + exampleOpenAction(p.games) + " --as ada -o request.json",
			flags:   withAs(outputFlag("write the request to `FILE`")),
			run:     signRequest,
		}),
		p.command(command{
			name:    "take",
			summary: "put requests in the match, in order, and write a receipt for each",
			args:    []string{"MATCH", "REQUEST…"},
			example: "open take match.json inbox --as red --receipts outbox",
			flags: withAs(
				inPlaceFlag(),
				&urfave.StringFlag{Name: "receipts", Usage: "write the receipts in `FOLDER`"},
			),
			run: takeRequests,
		}),
		p.command(command{
			name:    "check",
			summary: "check a receipt against any copy of its match",
			args:    []string{"MATCH", "RECEIPT"},
			example: "open check match.json receipt.json",
			run:     checkReceipt,
		}),
		p.command(command{
			name:    "advance",
			summary: "add every step that is due and needs no key, such as a tally",
			args:    []string{"MATCH"},
			example: "open advance match.json",
			flags:   []urfave.Flag{inPlaceFlag()},
			run:     advanceMatch,
		}),
	)
}

// exampleOpenAction spells the first open kind of any game, with a 1 for each number.
func exampleOpenAction(games game.Games) string {
	for _, g := range games {
		first := slices.IndexFunc(g.Kinds, func(k rules.Kind) bool { return k.Open })
		if first < 0 {
			continue
		}
		example := rules.Action{Kind: g.Kinds[first].Name, Params: map[string]int{}, Lists: map[string][]int{}}
		for _, param := range g.Params {
			one := 1
			if param.Words != nil {
				one = 0 // Only the first word is sure to exist.
			}
			if param.Length > 0 {
				example.Lists[param.Name] = slices.Repeat([]int{one}, param.Length)
			} else {
				example.Params[param.Name] = one
			}
		}
		return choiceOf(g, rules.Choice{Action: example}).Words
	}
	return "KIND"
}

// lookAsStranger checks the match that is the command's first argument. Every seat must be
// taken, since until then the match has no ID for anyone to sign.
func (c call) lookAsStranger() (*player.View, error) {
	path := c.Args().First()
	match, err := readFile(path, readMatch)
	if err != nil {
		return nil, err
	}
	set, err := c.keySet(false)
	if err != nil {
		return nil, err
	}
	stranger := player.Player{Games: c.games, VerifyingKeys: set.Verifier()}
	view, err := stranger.Look(c.Context.Context, match)
	if err == nil && view.Position == nil {
		err = fmt.Errorf("%w: a seat is still free, so ask for a copy that every seat has joined", player.ErrWaiting)
	}
	return view, about(path, err)
}

// A signedRequest is the result of "open sign".
type signedRequest struct {
	File   string           `json:"file"`
	Match  game.Digest      `json:"match"`
	Author action.PublicKey `json:"author"`
	Words  string           `json:"words"`
}

func signRequest(c call) error {
	typed, err := parseAction(c.Args().Tail())
	if err != nil {
		return err
	}
	if typed == nil {
		return usage("sign needs a kind of action")
	}
	out, err := c.requiredOutput()
	if err != nil {
		return err
	}
	view, err := c.lookAsStranger()
	if err != nil {
		return err
	}
	completeLists(view.Game, typed)
	author, err := c.signerAs(mayBeNew)
	if err != nil {
		return err
	}
	request, a, err := c.newRequest(view.Position, *typed, author)
	if err != nil {
		return err
	}
	if err := out.write(request); err != nil {
		return err
	}

	result := signedRequest{File: string(out), Match: request.Match, Author: author.Public()}
	result.Words = wordsOf(view.Game, a)
	return report(c, result, func(w io.Writer) {
		fmt.Fprintf(w, "Signed \"%s\" for match %s of %s:\n", result.Words, result.Match, view.Game.Name)
		setup := view.Match.Setup
		c.playerNames().listParties(w, setup.Context, view.Players(), setup.Referee)
		fmt.Fprintf(w, "Send %s to seat %d, and keep the receipt.\n", printable(out.String()), a.Seat)
	})
}

// newRequest signs an action that is legal at a position, or that only comes before its time.
// The author's copy of the match may well be an old one.
func (c call) newRequest(
	position *game.Position, typed game.Typed, author action.Signer,
) (*game.Request, action.Action, error) {
	typed.Seat = position.Awaited()
	a, err := position.Parse(typed)
	if err != nil {
		return nil, a, err
	}
	request, err := position.NewRequest(a, author)
	if err != nil {
		return nil, a, err
	}
	a.Author = &request.Author
	err = position.Check(a, game.Party{})
	if rejection, ok := errors.AsType[*game.Rejection](err); ok && rejection.Code == rules.WrongPhase {
		c.notice("In this copy of the match it is not the time for that: %s.", rejection.Reason)
		return request, a, nil
	}
	return request, a, err
}

func wordsOf(g *rules.Game, a action.Action) string {
	return choiceOf(g, rules.Choice{Action: a}).Words
}

// An advance is the result of "open advance".
type advance struct {
	Added   int `json:"added"`
	Actions int `json:"actions"`
}

func advanceMatch(c call) error {
	view, err := c.extendMatch(mayBeAbsent, func(anyone player.Player, m *game.Match) (*player.View, error) {
		return anyone.Advance(c.Context.Context, m)
	})
	if err != nil {
		return err
	}
	board, err := view.Board()
	if err != nil {
		return err
	}
	result := advance{Added: len(view.Recent), Actions: len(view.Match.Actions)}
	return report(c, result, func(w io.Writer) {
		fmt.Fprintf(w, "Added %s.\n%s", english.Plural(result.Added, "step", ""), indent(board))
		c.playerNames().describeWait(w, view)
	})
}
