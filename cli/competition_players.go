package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/standings"
)

// rosterCommands are the subcommands of "competition" that change one player.
func rosterCommands() []command {
	return []command{
		{
			name:    "add",
			summary: "put a player on the roster; a KEY may also be a player of this home",
			args:    []string{"ID", "KEY", "NAME"},
			example: "competition add spring red Ada",
			run:     asAdmin(addPlayer),
		},
		{
			name:    "rename",
			summary: "rename a player, who is given by their key or their name on the roster",
			args:    []string{"ID", "PLAYER", "NAME"},
			example: "competition rename spring Ada Lovelace",
			run:     asAdmin(renamePlayer),
		},
		{
			name:    "remove",
			summary: "take a player off the roster; their results go on counting",
			args:    []string{"ID", "PLAYER"},
			example: "competition remove spring Ada",
			run:     asAdmin(removePlayer),
		},
		{
			name:    "move",
			summary: "give a player's record to a new key, and retire the old one",
			args:    []string{"ID", "PLAYER", "KEY"},
			example: "competition move spring Ada blue",
			run:     asAdmin(movePlayer),
		},
	}
}

func addPlayer(c call, api *client.Client) error {
	key, err := c.keyArgument(c.Args().Get(1))
	if err != nil {
		return err
	}
	return c.putPlayer(api, competition.Entrant{Name: c.Args().Get(2), Key: key})
}

func renamePlayer(c call, api *client.Client) error {
	entrant, err := c.findEntrant(api)
	if err != nil {
		return err
	}
	entrant.Name = c.Args().Get(2)
	return c.putPlayer(api, entrant)
}

func (c call) putPlayer(api *client.Client, entrant competition.Entrant) error {
	player, err := api.PutPlayer(c.Context.Context, c.competitionID(), entrant)
	if err != nil {
		return err
	}
	return report(c, player, func(w io.Writer) {
		fmt.Fprintf(w, "%s plays in %s as %s.\n", player.Key, c.competitionID(), printable(player.Name))
	})
}

func removePlayer(c call, api *client.Client) error {
	entrant, err := c.findEntrant(api)
	if err != nil {
		return err
	}
	removed, err := api.RemovePlayer(c.Context.Context, c.competitionID(), entrant.Key)
	if err != nil {
		return err
	}
	return report(c, removed, func(w io.Writer) {
		fmt.Fprintf(w, "%s is off the roster of %s.\n", printable(removed.Name), c.competitionID())
	})
}

func movePlayer(c call, api *client.Client) error {
	to, err := c.keyArgument(c.Args().Get(2))
	if err != nil {
		return err
	}
	entrant, err := c.findEntrant(api)
	if err != nil {
		return err
	}
	player, err := api.MovePlayer(c.Context.Context, c.competitionID(), entrant.Key, to)
	if err != nil {
		return err
	}
	return report(c, player, func(w io.Writer) {
		fmt.Fprintf(w, "%s now has the key %s, and %s can no longer play.\n", printable(player.Name), to, entrant.Key)
	})
}

// findEntrant returns the player on the roster whom the second argument names. A player chooses their own name, so
// one that looks like a key, or like the start of one, is never preferred to that key.
func (c call) findEntrant(api *client.Client) (competition.Entrant, error) {
	target, err := api.Competition(c.Context.Context, c.competitionID())
	if err != nil {
		return competition.Entrant{}, err
	}
	given := c.Args().Get(1)
	found := slices.DeleteFunc(slices.Clone(target.Roster), func(e competition.Entrant) bool {
		return !isStartOfKey(given, e.Key)
	})
	if _, err := standings.ParseKey(given); err != nil && len(found) == 0 {
		found = slices.DeleteFunc(target.Roster, func(e competition.Entrant) bool { return e.Name != given })
	}
	switch len(found) {
	case 0:
		return competition.Entrant{}, usage("nobody on the roster of %s has the key or name %.70q", target.ID, given)
	case 1:
		return found[0], nil
	}
	const message = "%d players go by %.70q, so give a key, such as %s or %s"
	return competition.Entrant{}, usage(message, len(found), given, found[0].Key, found[1].Key)
}

// shownKeyDigits is how much of a key a table shows.
const shownKeyDigits = 16

func isStartOfKey(text string, key action.PublicKey) bool {
	return len(text) >= shownKeyDigits && strings.HasPrefix(key.String(), strings.ToLower(text))
}

// keyArgument returns the key that is given in hex, or as the name of a player of this home.
func (c call) keyArgument(given string) (action.PublicKey, error) {
	if key, err := standings.ParseKey(given); err == nil {
		return key, nil
	}
	for key, name := range c.playerNames() {
		if strings.EqualFold(name, given) {
			return key, nil
		}
	}
	return action.PublicKey{}, usage("a KEY is 64 hex digits or a player of this home, and %.70q is neither", given)
}
