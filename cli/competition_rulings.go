package cli

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/standings"
)

// minMatchDigits is enough that a slip of the hand finds no other match.
const minMatchDigits = 6

// findMatch returns the match whose ID starts with the second argument.
func (c call) findMatch(api *client.Client) (game.Digest, error) {
	prefix := strings.ToLower(c.Args().Get(1))
	var whole game.Digest
	if err := whole.UnmarshalText([]byte(prefix)); err == nil {
		return whole, nil
	}
	if len(prefix) < minMatchDigits {
		return game.Digest{}, usage("%s needs at least %d digits of the match's ID", c.Command.Name, minMatchDigits)
	}
	found, err := api.FindResults(c.Context.Context, c.competitionID(), prefix)
	if err != nil {
		return game.Digest{}, err
	}
	if len(found) != 1 {
		return game.Digest{}, usage("%d matches have an ID that starts with %.70q", len(found), prefix)
	}
	return found[0].Match, nil
}

func voidMatch(c call, api *client.Client) error {
	match, err := c.findMatch(api)
	if err != nil {
		return err
	}
	result, err := api.Void(c.Context.Context, c.competitionID(), match)
	if err != nil {
		return err
	}
	return report(c, result, func(w io.Writer) { fmt.Fprintf(w, "Match %s is void.\n", match) })
}

func unvoidMatch(c call, api *client.Client) error {
	match, err := c.findMatch(api)
	if err != nil {
		return err
	}
	result, err := api.Unvoid(c.Context.Context, c.competitionID(), match)
	if err != nil {
		return err
	}
	return report(c, result, func(w io.Writer) {
		if result.Suspended {
			fmt.Fprintf(w, "Match %s is not void, and awaits a ruling.\n", match)
		} else {
			fmt.Fprintf(w, "Match %s counts.\n", match)
		}
	})
}

func upholdFlags() []urfave.Flag {
	return []urfave.Flag{
		&urfave.StringFlag{Name: "winner", Usage: "give the win to `KEY`, or to a name on the roster or in this home"},
		&urfave.BoolFlag{Name: "draw", Usage: "rule it a draw"},
		&urfave.StringFlag{Name: "places", Usage: "give each seat its place, in a `LIST` such as 2,1,3"},
		numberFlag("score", "of a solo match, count the proved ending that scores `N`"),
		&urfave.StringFlag{Name: "reason", Usage: "say why in `TEXT`, which is public"},
	}
}

func upholdMatch(c call, api *client.Client) error {
	decision, err := c.decision()
	if err != nil {
		return err
	}
	match, err := c.findMatch(api)
	if err != nil {
		return err
	}
	if c.IsSet("winner") {
		decision.Winner, err = c.winnerIn(api, match)
		if err != nil {
			return err
		}
	}
	result, err := api.Uphold(c.Context.Context, c.competitionID(), match, decision)
	if err != nil {
		return err
	}
	return report(c, result, func(w io.Writer) {
		fmt.Fprintf(w, "Match %s counts.\n", match)
		if result.Ruling != nil {
			fmt.Fprintln(w, describeRuling(*result.Ruling))
		}
	})
}

// decision returns what the flags of "uphold" say, but for the winner, whom only the server can name.
func (c call) decision() (competition.Decision, error) {
	decision := competition.Decision{Draw: c.Bool("draw"), Reason: c.String("reason")}
	isGiven := []bool{c.IsSet("winner"), decision.Draw, c.IsSet("places"), c.IsSet("score")}
	if first := slices.Index(isGiven, true); first < 0 || slices.Contains(isGiven[first+1:], true) {
		return decision, usage("uphold needs either --winner KEY or --draw, or else --places LIST or --score N")
	}
	if strings.TrimSpace(decision.Reason) == "" {
		return decision, usage("uphold needs --reason TEXT, which is shown with the result")
	}
	if c.IsSet("score") {
		decision.Score = new(c.Int("score"))
	}
	if !c.IsSet("places") {
		return decision, nil
	}
	for text := range strings.SplitSeq(c.String("places"), ",") {
		place, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil {
			return decision, usage("--places needs each seat's place, as in 2,1,3, not %.40q", c.String("places"))
		}
		decision.Places = append(decision.Places, place)
	}
	return decision, nil
}

// winnerIn returns the key that --winner stands for. A player chooses their own name,
// so one that looks like a key is never taken for a name.
func (c call) winnerIn(api *client.Client, match game.Digest) (*action.PublicKey, error) {
	given := c.String("winner")
	if key, err := standings.ParseKey(given); err == nil {
		return &key, nil
	}
	target, err := api.Competition(c.Context.Context, c.competitionID())
	if err != nil {
		return nil, err
	}
	result, err := api.Result(c.Context.Context, target.ID, match)
	if err != nil {
		return nil, err
	}
	names := target.AllNames()
	var named []action.PublicKey
	for _, key := range result.Players {
		if names[key] == given {
			named = append(named, key)
		}
	}
	switch len(named) {
	case 0:
		return c.playerKey("winner")
	case 1:
		return &named[0], nil
	}
	return nil, usage("several players are called %.70q, so give the winner's key", given)
}

func describeRuling(r competition.Ruling) string {
	result := "it is a draw"
	if !r.Equal(aggregator.Ranking{}) {
		result = playerNames{}.ranking(nil, r.Ranking)
	}
	return printable(fmt.Sprintf("The %s ruled that %s: %s", r.By, result, r.Reason))
}
