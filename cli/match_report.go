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

// A matchStatus is a match in play, as one player sees it.
type matchStatus struct {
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

// A matchDetail says how much is told of a match. Each has all that the one before has.
type matchDetail int

const (
	// briefly tells the latest actions, and who is awaited.
	briefly matchDetail = iota
	// withTerms adds the terms.
	withTerms
	// inFull adds the board, the player's secret, and the legal actions that depend on it.
	inFull
)

// reportStatus says how a match stands.
func (c call) reportStatus(view *player.View, detail matchDetail) error {
	status, err := matchStatusOf(view, detail)
	if err != nil {
		return err
	}
	var board string
	if detail == inFull {
		board, err = view.Board()
		if err != nil {
			return err
		}
	}
	return report(c, status, func(w io.Writer) {
		names := c.playerNames()
		// A player who has just consented was shown the terms beforehand.
		if detail >= withTerms && !view.Consented {
			names.describeTerms(w, view)
		}
		names.describeRecent(w, view)
		if detail == inFull {
			fmt.Fprint(w, indent(board))
			describeChoices(w, status)
		}
		names.describeWait(w, view)
	})
}

func matchStatusOf(view *player.View, detail matchDetail) (matchStatus, error) {
	status := matchStatus{
		Game:    view.Game.Name,
		Players: view.Players(),
		Setup:   view.Match.Setup,
		Actions: len(view.Match.Actions),
		Awaited: view.Awaited(),
		Notice:  view.Demand,
	}
	if view.Seat != player.NoSeat {
		status.Seat = &view.Seat
	}
	if position := view.Position; position != nil {
		state, err := position.View()
		if err != nil {
			return matchStatus{}, err
		}
		status.Match = new(position.Match())
		status.Outcome = position.Outcome()
		status.State = state
	}
	for _, transition := range view.Recent {
		status.Events = append(status.Events, eventOf(transition))
	}
	if detail != inFull {
		status.Legal = choicesOf(view.Game, view.PublicChoices())
		return status, nil
	}
	secret, err := view.Secret()
	if err != nil {
		return matchStatus{}, err
	}
	status.Secret = secret
	status.Legal = choicesOf(view.Game, view.Choices())
	return status, nil
}

func (names playerNames) describeRecent(w io.Writer, view *player.View) {
	for _, transition := range view.Recent {
		fmt.Fprintln(w, names.narrate(transition))
	}
	if sent := view.Match.Pending; sent != nil {
		words := choiceOf(view.Game, rules.Choice{Action: sent.Action}).Words
		fmt.Fprintf(w, "%5d  %s has sent: %s\n", sent.Nonce, names.seat(view.Players(), sent.Seat), words)
	}
}

func describeChoices(w io.Writer, status matchStatus) {
	if status.Secret != "" {
		fmt.Fprintf(w, "Your secret:\n%s", indent(status.Secret))
	}
	if len(status.Legal) == 0 {
		return
	}
	fmt.Fprintln(w, "You may:")
	var rows [][]string
	for _, legal := range status.Legal {
		row := []string{" ", legal.Words}
		if legal.Note != "" {
			row = append(row, legal.Note)
		}
		rows = append(rows, row)
	}
	printTable(w, rows)
}

func (names playerNames) describeWait(w io.Writer, view *player.View) {
	wait := view.Awaited()
	switch {
	case wait == nil:
		fmt.Fprintf(w, "It is over: %s.\n", names.outcome(view.Players(), view.Position.Outcome()))
	case wait.Seat == view.Seat:
		fmt.Fprintf(w, "You are to %s.\n", wait.For)
	default:
		fmt.Fprintf(w, "Waiting for %s to %s.\n", names.seat(view.Players(), wait.Seat), wait.For)
	}
	if demand := view.Demand; demand != nil {
		fmt.Fprintf(w, "Notice: seat %d can be timed out unless its answer reaches the referee by %s.\n",
			demand.Seat, demand.Deadline.Format(time.RFC3339))
	}
}
