package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
)

// A transcript is given each action of a match as it is played. It can print them for a person, or keep
// them for the command's JSON result.
type transcript struct {
	names playerNames

	// text is where the actions are printed, or nil if they are not.
	text io.Writer
	// turn is the last whose heading was printed.
	turn int

	keepsEvents bool
	events      []event
}

// newTranscript returns a transcript that prints nothing.
func (c call) newTranscript() *transcript {
	return &transcript{names: c.playerNames(), keepsEvents: c.json, events: []event{}}
}

// newPrintedTranscript returns a transcript that prints each action, unless the result is to be JSON.
func (c call) newPrintedTranscript() *transcript {
	s := c.newTranscript()
	if !c.json {
		s.text = c.stdout
	}
	return s
}

// An event is one action in a JSON result.
type event struct {
	Nonce   int    `json:"nonce"`
	Turn    int    `json:"turn"`
	Phase   string `json:"phase,omitzero"`
	Seat    int    `json:"seat"`
	Kind    string `json:"kind"`
	EndTurn bool   `json:"end_turn,omitzero"`
	Dice    []int  `json:"dice,omitzero"`
	// Author signed an open action, which the seat then put in the match.
	Author *action.PublicKey `json:"author,omitzero"`
	// Fields are the action's parameters, and the numbers that the rules report of it.
	Fields map[string]jsontext.Value `json:",embed"`
}

func eventOf(t *game.Transition) event {
	fields := game.Spell(t.After.Game(), t.Event.Action).Fields
	for name, number := range t.Event.Reports {
		fields[name] = jsontext.Value(fmt.Sprint(number))
	}
	e := event{
		Nonce:   t.After.Actions(),
		Turn:    t.Turn,
		Phase:   t.Phase,
		Seat:    t.Event.Seat,
		Kind:    t.Event.Kind,
		EndTurn: t.Event.EndTurn,
		Dice:    t.Event.Dice,
		Fields:  fields,
	}
	if author := t.Event.Author; author != nil {
		e.Author = &author.Key
	}
	return e
}

// add takes the match's next action.
func (s *transcript) add(t *game.Transition) error {
	if s.keepsEvents {
		s.events = append(s.events, eventOf(t))
	}
	if s.text == nil {
		return nil
	}
	if t.Before.Actions() == 0 {
		s.printStart(t.Before)
		if t.Turn == 0 {
			// An action before the first turn has no heading to set it apart.
			fmt.Fprintln(s.text)
		}
	}
	if t.Turn != s.turn {
		s.turn = t.Turn
		fmt.Fprintf(s.text, "\nTurn %d\n", t.Turn)
	}
	_, err := fmt.Fprintln(s.text, s.names.narrate(t)+s.authorship(t.Event.Author))
	return err
}

// authorship returns the words that say who signed an open action, and none for any other.
func (s *transcript) authorship(author *action.Author) string {
	if author == nil {
		return ""
	}
	shortKey := fmt.Sprintf("%.8s", author.Key)
	return fmt.Sprintf(" (signed by %s)", cmp.Or(s.names[author.Key], shortKey))
}

func (s *transcript) printStart(start *game.Position) {
	fmt.Fprintf(s.text, "Match %s of %s\n", start.Match(), start.Game().Name)
	s.names.listParties(s.text, start.Setup().Context, start.Players(), start.Setup().Referee)
	fmt.Fprintf(s.text, "\n%s", indent(start.Describe()))
}

// printEnd prints the last position, if the actions were printed.
func (s *transcript) printEnd(end *game.Position) {
	if s.text == nil {
		return
	}
	if end.Actions() == 0 {
		s.printStart(end)
	} else {
		fmt.Fprintf(s.text, "\n%s", indent(end.Describe()))
	}
	fmt.Fprintf(s.text, "\n%s\n", s.summary(end))
}

// summary returns the lines that say how long the match is, how it stands, and why it ended.
func (s *transcript) summary(end *game.Position) string {
	actions := english.Plural(end.Actions(), "action", "")
	turns := english.Plural(end.Turns(), "completed turn", "")
	outcome := end.Outcome()
	text := fmt.Sprintf("After %s and %s, %s.", actions, turns, s.names.outcome(end.Players(), outcome))
	// With one or two seats, the first line has already told of any forfeit.
	if outcome.Finished && end.Reason() != "" && (*outcome.EndedBy == game.ByPlay || len(outcome.Scores) > 2) {
		text += fmt.Sprintf("\nIt ended because %s.", end.Reason())
	}
	if !outcome.Unranked && (len(outcome.Scores) > 1 || !outcome.Finished) {
		text += fmt.Sprintf("\nScores: %s.", s.scores(end.Players(), outcome))
	}
	return text
}

// scores lists each seat's score, with its place if the match is finished.
func (s *transcript) scores(players []action.PublicKey, outcome game.Outcome) string {
	var seats []string
	for seat, score := range outcome.Scores {
		text := fmt.Sprintf("%s has %d", s.names.seat(players, seat), score)
		if outcome.Finished {
			text += fmt.Sprintf(" (%s)", humanize.Ordinal(outcome.Places[seat]))
		}
		seats = append(seats, text)
	}
	return strings.Join(seats, ", ")
}

type matchResult struct {
	Game    string             `json:"game"`
	Match   game.Digest        `json:"match"`
	Players []action.PublicKey `json:"players"`
	Actions int                `json:"actions"`
	Turns   int                `json:"turns"`
	game.Outcome
	// Reason says why the match ended, in words that follow "because".
	Reason string         `json:"reason,omitzero"`
	State  jsontext.Value `json:"state"`
	Events []event        `json:"events"`
}

// reportMatch ends a transcript, and says where the match was written, if it was.
func (c call) reportMatch(s *transcript, end *game.Position, out output) error {
	state, err := end.View()
	if err != nil {
		return err
	}
	result := matchResult{
		Game:    end.Game().Name,
		Match:   end.Match(),
		Players: end.Players(),
		Actions: end.Actions(),
		Turns:   end.Turns(),
		Outcome: end.Outcome(),
		Reason:  end.Reason(),
		State:   state,
		Events:  s.events,
	}
	return report(c, result, func(w io.Writer) {
		s.printEnd(end)
		if out != noOutput {
			fmt.Fprintf(w, "Wrote match %s to %s.\n", end.Match(), out)
			fmt.Fprintln(w, s.summary(end))
		}
	})
}
