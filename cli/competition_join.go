package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client"
)

func competitionJoin() command {
	return command{
		name:    "join",
		summary: "sign up for an open competition, with a new key if the name is new",
		args:    []string{"ID"},
		example: "competition join spring --to https://league.example --as red",
		flags:   withAs(&urfave.StringFlag{Name: "name", Usage: "be shown to others as `TEXT`, and not by --as"}),
		run:     remote(joinCompetition),
	}
}

// A signUp is a player's place on a competition's roster.
type signUp struct {
	Competition string           `json:"competition"`
	Name        string           `json:"name"`
	Key         action.PublicKey `json:"key"`
}

func joinCompetition(c call, api *client.Client) error {
	// The competition comes first, so that a mistyped one leaves no new key behind.
	target, err := api.Competition(c.Context.Context, c.Args().First())
	if err != nil {
		return err
	}
	signer, err := c.signerAs(mayBeNew)
	if err != nil {
		return err
	}
	name := strings.TrimSpace(cmp.Or(c.String("name"), c.String("as")))
	admission, err := api.SignUp(c.Context.Context, target, name, signer)
	if err != nil {
		return err
	}
	joined := signUp{Competition: target.ID, Name: admission.Name, Key: signer.Public()}
	return report(c, joined, func(w io.Writer) {
		id := printable(target.ID)
		fmt.Fprintf(w, "You are in %s as %s, with the key %s.\n", id, printable(joined.Name), joined.Key)
		fmt.Fprintf(w, "To play: %s match find --to %s --competition %s --as %s -o match.json\n",
			c.name, api.URL(), id, quotedIfNeeded(c.String("as")))
	})
}

// quotedIfNeeded makes a player's name one word to a shell.
func quotedIfNeeded(name string) string {
	if strings.ContainsAny(name, " '") {
		return `"` + name + `"`
	}
	return name
}
