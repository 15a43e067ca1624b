package cli

import (
	"fmt"
	"io"
	"strconv"
	"time"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/client"
)

func (p *program) competition() *urfave.Command {
	id := []string{"ID"}
	idAndMatch := []string{"ID", "MATCH"}
	commands := []command{
		{
			name: "create", summary: "start a competition", args: id, run: asAdmin(createCompetition),
			example: "competition create spring --game " + p.games[0].Name + " --roster players.csv --referee umpire",
			flags:   append(termsFlags(), p.gameFlag()),
		},
		{
			name: "update", summary: "change the terms that the flags name, for results still to come", args: id, run: asAdmin(updateCompetition),
			example: "competition update spring --roster players.csv",
			flags:   termsFlags(),
		},
		{name: "close", summary: "take no more results", args: id, example: "competition close spring", run: asAdmin(setClosed(true))},
		{name: "reopen", summary: "take results again, within the dates", args: id, example: "competition reopen spring", run: asAdmin(setClosed(false))},
		{
			name: "void", summary: "take a match out of the standings, by the start of its ID", args: idAndMatch,
			example: "competition void spring 3fa9c2d1", run: asAdmin(voidMatch),
		},
		{
			name: "unvoid", summary: "put a void match back as it was", args: idAndMatch,
			example: "competition unvoid spring 3fa9c2d1", run: asAdmin(unvoidMatch),
		},
		{
			name: "uphold", summary: "rule on a dispute; the match then counts, even if it was void", args: idAndMatch,
			example: "competition uphold spring 3fa9c2d1 --winner red --reason witnessed", run: asAdmin(upholdMatch),
			flags: upholdFlags(),
		},
		{name: "list", summary: "list the competitions", example: "competition list", run: remote(listCompetitions)},
		{name: "show", summary: "show a competition's terms", args: id, example: "competition show spring", run: remote(showCompetition)},
		{name: "matches", summary: "list a competition's results", args: id, example: "competition matches spring", run: remote(listResults)},
		{name: "standings", summary: "show the server's table", args: id, example: "competition standings spring", run: remote(showTable)},
		{
			name: "audit", summary: "verify every counted proof, and check the server's table against them", args: id, run: remote(audit),
			example: "competition audit spring --to https://league.example -o spring",
			flags:   []urfave.Flag{keysFlag(), outputFlag("also keep the proofs, keys and roster in the new folder `DIR`")},
		},
	}
	var leaves []*urfave.Command
	for _, c := range commands {
		c.flags = append(c.flags, serverFlag())
		leaves = append(leaves, p.command(c))
	}
	return group("competition", "run and check the competitions of a server", leaves...)
}

func setClosed(closed bool) func(call, *client.Client) error {
	return func(c call, api *client.Client) error {
		competition, err := api.Amend(c.Context.Context, c.Args().First(), client.Patch{"closed": strconv.AppendBool(nil, closed)})
		return c.reportCompetition(competition, err)
	}
}

func showCompetition(c call, api *client.Client) error {
	competition, err := api.Competition(c.Context.Context, c.Args().First())
	return c.reportCompetition(competition, err)
}

func (c call) reportCompetition(k client.Competition, err error) error {
	if err != nil {
		return err
	}
	return report(c, k, func(w io.Writer) {
		fmt.Fprintln(w, printable(fmt.Sprintf("Competition %s, of %s version %d, is %s", k.ID, k.Game, k.RulesVersion, k.Status(time.Now()))))
		rows := [][]string{{"", "players", strconv.Itoa(len(k.Roster))}, {"", "matches", strconv.Itoa(k.Counted)}}
		add := func(has bool, name, value string) {
			if has {
				rows = append(rows, []string{"", name, value})
			}
		}
		add(true, "context", k.Context)
		add(k.Referee != nil, "referee", fmt.Sprint(k.Referee))
		add(k.Referee == nil, "referee", "none")
		add(!k.Opens.IsZero(), "opens", k.Opens.Format(time.RFC3339))
		add(!k.Closes.IsZero(), "closes", k.Closes.Format(time.RFC3339))
		add(k.MaxPerPair > 0, "limit", fmt.Sprint(k.MaxPerPair, " for each pair"))
		add(true, "setups", describeSetups(k.Terms))
		for _, key := range k.Keys {
			add(true, "key", key.Key.Short()+" for "+key.Circuit)
		}
		printTable(w, rows)
	})
}

func describeSetups(t client.Terms) string {
	switch {
	case t.CustomSetups:
		return "any"
	case len(t.Setups) == 0:
		return "any that the game calls standard"
	}
	return fmt.Sprint(len(t.Setups), " pinned, which --json shows")
}

func listCompetitions(c call, api *client.Client) error {
	list, err := api.Competitions(c.Context.Context)
	if err != nil {
		return err
	}
	return report(c, list, func(w io.Writer) {
		rows := [][]string{{"ID", "GAME", "STATUS", "MATCHES"}}
		for _, k := range list.Competitions {
			rows = append(rows, []string{k.ID, k.Game, string(k.Status(time.Now())), strconv.Itoa(k.Counted)})
		}
		printTable(w, rows)
	})
}
