package calls

import (
	"maps"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
)

// A picture's clicks give every parameter as a number, even one that people write as a word. So a page is shown
// numbers, and may send either.

// A shownAction is a [game.Typed] of the party's own seat.
type shownAction struct {
	Kind    string                    `json:"kind"`
	Fields  map[string]jsontext.Value `json:",embed"`
	EndTurn bool                      `json:"end_turn,omitzero"`
}

func inNumbers(a action.Action) shownAction {
	typed := shownAction{Kind: a.Kind, Fields: map[string]jsontext.Value{}, EndTurn: a.EndTurn}
	for name, n := range a.Params {
		typed.Fields[name] = rules.Hide(n)
	}
	for name, list := range a.Lists {
		typed.Fields[name] = rules.Hide(list)
	}
	return typed
}

func inWords(g *rules.Game, typed game.Typed) game.Typed {
	typed.Fields = maps.Clone(typed.Fields)
	for _, param := range g.Params {
		if value, isGiven := typed.Fields[param.Name]; isGiven && param.Words != nil {
			typed.Fields[param.Name] = wordFor(param.Words, value)
		}
	}
	return typed
}

// wordFor leaves alone whatever is not the number of a word or a list, for the engine to accept or refuse.
func wordFor(words []string, value jsontext.Value) jsontext.Value {
	var n int
	if value.Kind() == '0' && json.Unmarshal(value, &n) == nil && n >= 0 && n < len(words) {
		return rules.Hide(words[n])
	}
	var items []jsontext.Value
	if value.Kind() != '[' || json.Unmarshal(value, &items) != nil {
		return value
	}
	for i, item := range items {
		items[i] = wordFor(words, item)
	}
	return rules.Hide(items)
}
