package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/rules"
)

// A tableResult is a match in play, as one player sees it.
type tableResult struct {
	Game string `json:"game"`
	// Match and State are null while a seat is free.
	Match   *game.Digest       `json:"match"`
	Players []action.PublicKey `json:"players"`
	Setup   game.Setup         `json:"setup"`
	Actions int                `json:"actions"`
	game.Outcome
	State   jsontext.Value `json:"state"`
	Seat    *int           `json:"seat"`
	Awaited *player.Wait   `json:"awaited"`
	Notice  *player.Demand `json:"notice,omitzero"`
	// Events are those since the player last signed.
	Events []event  `json:"events"`
	Legal  []choice `json:"legal"`
	Secret string   `json:"secret,omitzero"`
}

// reportTable writes a match to out, if that is not "", and says how it stands.
// Only "match show" tells the player's secret, or anything that follows from it.
func (c call) reportTable(t *player.Table, out output, withTerms bool) error {
	if err := out.write(t.Match); err != nil {
		return err
	}
	inFull := c.Command.Name == "show"
	r, err := resultOf(t, inFull)
	if err != nil {
		return err
	}
	var board string
	if inFull {
		board, err = t.Board()
	}
	if err != nil {
		return err
	}
	return report(c, r, func(w io.Writer) {
		names := c.roster()
		// A player who has just consented was shown the terms beforehand.
		if withTerms && !t.Consented {
			names.describeTerms(w, t)
		}
		names.describeNews(w, t)
		if inFull {
			fmt.Fprint(w, indent(board))
			describeChoices(w, r)
		}
		names.describeWait(w, t, r)
	})
}

func resultOf(t *player.Table, withSecret bool) (r tableResult, err error) {
	r = tableResult{
		Game: t.Game.Name, Players: playersOf(t), Setup: t.Match.Setup, Actions: len(t.Match.Actions),
		Awaited: t.Awaited(), Notice: t.Demand,
	}
	if t.Seat >= 0 {
		r.Seat = &t.Seat
	}
	if p := t.Position; p != nil {
		r.Match = new(p.Match())
		r.Outcome = p.Outcome()
		r.State, err = p.View()
		if err != nil {
			return r, err
		}
	}
	for _, news := range t.News {
		r.Events = append(r.Events, eventOf(news))
	}
	choices := t.PublicChoices
	if withSecret {
		choices = t.Choices
		r.Secret, err = t.Secret()
		if err != nil {
			return r, err
		}
	}
	for _, legal := range choices() {
		r.Legal = append(r.Legal, choiceOf(t.Game, legal))
	}
	return r, nil
}

func (names roster) describeNews(w io.Writer, t *player.Table) {
	for _, news := range t.News {
		fmt.Fprintln(w, names.narrate(news))
	}
	if sent := t.Match.Pending; sent != nil {
		words := choiceOf(t.Game, rules.Choice{Action: sent.Action}).Words
		fmt.Fprintf(w, "%5d  %s has sent: %s\n", sent.Nonce, names.seat(playersOf(t), sent.Seat), words)
	}
}

func describeChoices(w io.Writer, r tableResult) {
	if r.Secret != "" {
		fmt.Fprintf(w, "Your secret:\n%s", indent(r.Secret))
	}
	if len(r.Legal) == 0 {
		return
	}
	fmt.Fprintln(w, "You may:")
	var rows [][]string
	for _, c := range r.Legal {
		row := []string{" ", c.Words}
		if c.Note != "" {
			row = append(row, c.Note)
		}
		rows = append(rows, row)
	}
	printTable(w, rows)
}

func (names roster) describeWait(w io.Writer, t *player.Table, r tableResult) {
	switch wait := r.Awaited; {
	case wait == nil:
		fmt.Fprintf(w, "It is over: %s.\n", names.verdict(r.Players, r.Outcome))
	case wait.Seat == t.Seat:
		fmt.Fprintf(w, "You are to %s.\n", wait.For)
	default:
		fmt.Fprintf(w, "Waiting for %s to %s.\n", names.seat(r.Players, wait.Seat), wait.For)
	}
	if r.Notice != nil {
		fmt.Fprintf(w, "Notice: seat %d can be timed out unless its answer reaches the referee by %s.\n",
			r.Notice.Seat, r.Notice.Deadline.Format(time.RFC3339))
	}
}
