package cli

import (
	"fmt"
	"io"

	"github.com/dustin/go-humanize/english"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
)

// A story tells of a match as it unfolds, to a person or to a program.
type story struct {
	text   io.Writer // nil if nobody reads along
	names  roster
	turn   int
	json   bool
	events []event
}

// newStory returns a story that, if aloud, prints each action for a person.
func (c call) newStory(aloud bool) *story {
	s := &story{names: c.roster(), json: c.json, events: []event{}}
	if aloud && !c.json {
		s.text = c.stdout
	}
	return s
}

type event struct {
	Nonce   int                       `json:"nonce"`
	Turn    int                       `json:"turn"`
	Phase   string                    `json:"phase,omitzero"`
	Seat    int                       `json:"seat"`
	Kind    string                    `json:"kind"`
	EndTurn bool                      `json:"end_turn,omitzero"`
	Dice    []int                     `json:"dice,omitzero"`
	Fields  map[string]jsontext.Value `json:",embed"`
}

func eventOf(t *game.Transition) event {
	e := t.Event
	fields := game.Spell(t.After.Game(), e.Action).Fields
	for name, n := range e.Reports {
		fields[name] = fmt.Append(nil, n)
	}
	return event{t.After.Actions(), t.Turn, t.Phase, e.Seat, e.Kind, e.EndTurn, e.Dice, fields}
}

func (s *story) tell(t *game.Transition) error {
	if s.json {
		s.events = append(s.events, eventOf(t))
	}
	if s.text == nil {
		return nil
	}
	if t.Before.Actions() == 0 {
		s.open(t.Before)
		if t.Turn == 0 {
			fmt.Fprintln(s.text)
		}
	}
	if t.Turn != s.turn {
		s.turn = t.Turn
		fmt.Fprintf(s.text, "\nTurn %d\n", t.Turn)
	}
	_, err := fmt.Fprintln(s.text, s.names.narrate(t))
	return err
}

func (s *story) open(start *game.Position) {
	fmt.Fprintf(s.text, "Match %s of %s\n", start.Match(), start.Game().Name)
	s.names.listParties(s.text, start.Setup().Context, start.Players(), start.Setup().Referee)
	fmt.Fprintf(s.text, "\n%s", indent(start.Describe()))
}

// close prints the last position, if anybody reads along.
func (s *story) close(end *game.Position) {
	if s.text == nil {
		return
	}
	if end.Actions() == 0 {
		s.open(end)
	} else {
		fmt.Fprintf(s.text, "\n%s", indent(end.Describe()))
	}
	fmt.Fprintf(s.text, "\nAfter %s.\n", s.summary(end))
}

func (s *story) summary(end *game.Position) string {
	return fmt.Sprintf("%s and %s, %s", english.Plural(end.Actions(), "action", ""),
		english.Plural(end.Turns(), "completed turn", ""), s.names.verdict(end.Players(), end.Outcome()))
}

type matchResult struct {
	Game    string             `json:"game"`
	Match   game.Digest        `json:"match"`
	Players []action.PublicKey `json:"players"`
	Actions int                `json:"actions"`
	Turns   int                `json:"turns"`
	game.Outcome
	State  jsontext.Value `json:"state"`
	Events []event        `json:"events"`
}

// reportMatch ends a story. If it was not told aloud, it says where the match went.
func (c call) reportMatch(s *story, end *game.Position, out output) error {
	state, err := end.View()
	if err != nil {
		return err
	}
	result := matchResult{end.Game().Name, end.Match(), end.Players(), end.Actions(), end.Turns(), end.Outcome(), state, s.events}
	return report(c, result, func(w io.Writer) {
		s.close(end)
		if out != "" {
			fmt.Fprintf(w, "Wrote match %s to %s.\nAfter %s.\n", end.Match(), out, s.summary(end))
		}
	})
}
