package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/wire"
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
	// Reason says why the match ended, if the game does.
	Reason string `json:"reason,omitzero"`
	// Out are the seats that have gone out.
	Out     []int          `json:"out,omitzero"`
	State   jsontext.Value `json:"state"`
	Seat    *int           `json:"seat"`
	Awaited *player.Wait   `json:"awaited"`
	Notice  *player.Demand `json:"notice,omitzero"`
	// Choosing are the seats that have yet to seal a simultaneous move.
	Choosing []int `json:"choosing,omitzero"`
	// Events are those since the player last signed.
	Events []event  `json:"events"`
	Legal  []choice `json:"legal"`
	Secret string   `json:"secret,omitzero"`
	// Chosen is the player's simultaneous move, in words, until it is revealed.
	Chosen string `json:"chosen,omitzero"`
	// Live is there for a match that is played through a server.
	Live *liveStatus `json:"live,omitzero"`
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
	return c.reportLiveStatus(view, detail, nil)
}

// reportLiveStatus also says what the server does, unless that is nil.
func (c call) reportLiveStatus(view *player.View, detail matchDetail, live *liveStatus) error {
	status, err := matchStatusOf(view, detail)
	if err != nil {
		return err
	}
	status.Live = live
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
		if live == nil || live.Stage != wire.Cancelled {
			names.describeWait(w, view)
		}
		if live != nil {
			live.describe(w)
		}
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
		status.Reason = position.Reason()
		status.State = state
		status.Choosing = position.Choosing()
		for seat := range view.Game.Seats {
			if position.IsOut(seat) {
				status.Out = append(status.Out, seat)
			}
		}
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
	if chosen := view.Chosen(); chosen != nil {
		status.Chosen = actionWords(view.Game, *chosen)
	}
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
	if status.Chosen != "" {
		fmt.Fprintf(w, "You have chosen, unseen by the others: %s\n", status.Chosen)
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
		names.describeEnding(w, view)
		return
	case wait.Referee:
		fmt.Fprintf(w, "Waiting for the referee to %s.\n", wait.For)
	case wait.Seat == view.Seat:
		fmt.Fprintf(w, "You are to %s.\n", wait.For)
	default:
		fmt.Fprintf(w, "Waiting for %s to %s.\n", names.seat(view.Players(), wait.Seat), wait.For)
		describeOwnPart(w, view)
	}
	if demand := view.Demand; demand != nil {
		fmt.Fprintf(w, "Notice: seat %d can be timed out unless its answer reaches the referee by %s.\n",
			demand.Seat, demand.Deadline.Format(time.RFC3339))
	}
}

func (names playerNames) describeEnding(w io.Writer, view *player.View) {
	outcome := view.Position.Outcome()
	ending := names.outcome(view.Players(), outcome)
	// The outcome says so already if it was a resignation or a timeout.
	if reason := view.Position.Reason(); reason != "" && *outcome.EndedBy == game.ByPlay {
		ending += ", because " + printable(reason)
	}
	fmt.Fprintf(w, "It is over: %s.\n", ending)
}

// describeOwnPart says what there is to say to a player while another is awaited.
func describeOwnPart(w io.Writer, view *player.View) {
	switch {
	case view.Position == nil:
	case view.Position.IsOut(view.Seat):
		fmt.Fprintln(w, "You are out, and the others play on.")
	case view.NeedsDecision():
		fmt.Fprintln(w, "You can choose your move meanwhile.")
	case view.Position.MustReveal(view.Seat):
		fmt.Fprintln(w, `Your move is sealed. When you are awaited, "match act" with no action reveals it.`)
	case view.Chosen() != nil:
		fmt.Fprintln(w, `Your move is chosen. When you are awaited, "match act" with no action seals it.`)
	}
}
