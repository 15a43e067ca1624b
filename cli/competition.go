package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/dustin/go-humanize/english"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/standings"
)

func (p *program) competition() *urfave.Command {
	var subcommands []*urfave.Command
	for _, c := range slices.Concat(p.adminCommands(), rosterCommands(), publicCommands()) {
		c.flags = append(c.flags, serverFlag())
		subcommands = append(subcommands, p.command(c))
	}
	return group("competition", "run and check the competitions of a server", subcommands...)
}

// adminCommands are the subcommands of "competition" that need the admin token.
func (p *program) adminCommands() []command {
	return []command{
		{
			name:    "create",
			summary: "start a competition",
			args:    []string{"ID"},
			example: "competition create spring --game " + p.games[0].Name + " --signup open --clock 60s",
			flags:   append(termsFlags(), p.gameFlag(), rankFlag()),
			run:     asAdmin(createCompetition),
		},
		{
			name:    "update",
			summary: "change the terms that the flags name, for results still to come",
			args:    []string{"ID"},
			example: "competition update spring --roster players.csv",
			flags:   append(termsFlags(), serverRefereeFlag()),
			run:     asAdmin(updateCompetition),
		},
		{
			name:    "close",
			summary: "take no more results",
			args:    []string{"ID"},
			example: "competition close spring",
			run:     asAdmin(setClosed(true)),
		},
		{
			name:    "reopen",
			summary: "take results again, within the dates",
			args:    []string{"ID"},
			example: "competition reopen spring",
			run:     asAdmin(setClosed(false)),
		},
		{
			name:    "void",
			summary: "take a match out of the standings, by the start of its ID",
			args:    []string{"ID", "MATCH"},
			example: "competition void spring 3fa9c2d1",
			run:     asAdmin(voidMatch),
		},
		{
			name:    "unvoid",
			summary: "put a void match back as it was",
			args:    []string{"ID", "MATCH"},
			example: "competition unvoid spring 3fa9c2d1",
			run:     asAdmin(unvoidMatch),
		},
		{
			name:    "uphold",
			summary: "rule on a dispute; the match then counts, even if it was void",
			args:    []string{"ID", "MATCH"},
			example: "competition uphold spring 3fa9c2d1 --winner red --reason witnessed",
			flags:   upholdFlags(),
			run:     asAdmin(upholdMatch),
		},
	}
}

// publicCommands are the subcommands of "competition" that anyone may run.
func publicCommands() []command {
	return []command{
		{
			name:    "list",
			summary: "list the competitions",
			example: "competition list",
			run:     remote(listCompetitions),
		},
		{
			name:    "show",
			summary: "show a competition's terms",
			args:    []string{"ID"},
			example: "competition show spring",
			run:     remote(showCompetition),
		},
		competitionJoin(),
		{
			name:    "matches",
			summary: "list a competition's results",
			args:    []string{"ID"},
			example: "competition matches spring",
			run:     remote(listResults),
		},
		{
			name:    "standings",
			summary: "show the server's table",
			args:    []string{"ID"},
			example: "competition standings spring",
			run:     remote(showTable),
		},
		{
			name:    "audit",
			summary: "verify every counted proof, and check the server's table against them",
			args:    []string{"ID"},
			example: "competition audit spring --to https://league.example -o spring",
			flags: []urfave.Flag{
				keysFlag(),
				&urfave.BoolFlag{Name: "no-season", Usage: "verify each match's own proof, and no season proof"},
				outputFlag("also keep the proofs, keys and roster in the new folder `DIR`"),
			},
			run: remote(audit),
		},
	}
}

// competitionID returns the first argument of a subcommand of "competition".
func (c call) competitionID() string { return c.Args().First() }

func showCompetition(c call, api *client.Client) error {
	shown, err := api.Competition(c.Context.Context, c.competitionID())
	if err != nil {
		return err
	}
	return c.reportCompetition(shown)
}

func (c call) reportCompetition(shown competition.Competition) error {
	return report(c, shown, func(w io.Writer) { describeCompetition(w, shown) })
}

func describeCompetition(w io.Writer, c competition.Competition) {
	status := c.Status(time.Now())
	heading := fmt.Sprintf("Competition %s, of %s version %d, is %s", c.ID, c.Game, c.RulesVersion, status)
	fmt.Fprintln(w, printable(heading))

	var rows [][]string
	add := func(name, value string) {
		rows = append(rows, []string{"", name, value})
	}
	add("players", strconv.Itoa(len(c.Roster)))
	add("matches", strconv.Itoa(c.Counted))
	add("sign-up", string(cmp.Or(c.Signup, competition.SignupRoster)))
	add("rank", string(cmp.Or(c.Rank, standings.ByRating)))
	add("context", c.Context)
	add("referee", describeReferee(c))
	if c.ServerReferees {
		add("clock", c.Clock().String()+" for each step")
	}
	if c.NoSpectators {
		add("watching", "not allowed")
	}
	if !c.Opens.IsZero() {
		add("opens", c.OpensText())
	}
	if !c.Closes.IsZero() {
		add("closes", describeClosing(c.Terms))
	}
	if c.MaxPerPair > 0 {
		add("limit", fmt.Sprint(c.MaxPerPair, " for each pair"))
	}
	if c.MaxAttempts > 0 {
		add("limit", english.Plural(c.MaxAttempts, "attempt", "")+" for each player")
	}
	add("setups", describeSetups(c.Terms))
	if c.MergedProofs {
		add("proofs", "flat or merged")
	} else {
		add("proofs", "flat only")
	}
	for _, pin := range c.Keys {
		add("key", pin.Key.Short()+" for "+pin.Circuit)
	}
	printTable(w, rows)
}

func describeReferee(c competition.Competition) string {
	switch {
	case c.Referee == nil:
		return "none"
	case c.ServerReferees:
		return c.Referee.String() + ", the server"
	}
	return c.Referee.String()
}

func describeClosing(t competition.Terms) string {
	if _, isWholeDay := t.LastDay(); isWholeDay {
		return t.ClosesText() + ", at the end of that day in UTC"
	}
	return t.ClosesText()
}

func describeSetups(t competition.Terms) string {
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
		for _, listed := range list.Competitions {
			status := string(listed.Status(time.Now()))
			rows = append(rows, []string{listed.ID, listed.Game, status, strconv.Itoa(listed.Counted)})
		}
		printTable(w, rows)
	})
}
