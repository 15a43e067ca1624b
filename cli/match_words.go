package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/rules"
)

// This file turns the words of a command line into an action, and an action into words.

// parseAction reads a kind and its fields, each NAME=VALUE or just end_turn. A value
// with commas is a list. The one word "-" takes the same from standard input, which
// keeps a secret out of the shell's history. It returns nil for no words.
func parseAction(words []string) (*game.Typed, error) {
	if len(words) == 1 && words[0] == "-" {
		text, err := jsonfile.Text(os.Stdin, game.MaxOptionsBytes)
		if err != nil {
			return nil, about("standard input", err)
		}
		words = strings.Fields(string(text))
	}
	if len(words) == 0 {
		return nil, nil
	}
	typed := &game.Typed{Kind: strings.ToLower(words[0]), Fields: map[string]jsontext.Value{}}
	for i, word := range words[1:] {
		if err := addField(typed, word, i+1); err != nil {
			return nil, err
		}
	}
	return typed, nil
}

// addField names a bad field by its number, because the word may hold a secret.
func addField(typed *game.Typed, word string, number int) error {
	name, value, hasValue := strings.Cut(strings.ToValidUTF8(word, "?"), "=")
	name = strings.ToLower(name)
	switch name {
	case "end_turn":
		if hasValue && value != "true" && value != "false" {
			return usage("end_turn stands alone, or is true or false")
		}
		typed.EndTurn = value != "false"
		return nil
	case "seat", "kind":
		return usage("an action takes no %s=: --as gives its seat, and its first word its kind", name)
	}
	if _, repeated := typed.Fields[name]; repeated || !hasValue {
		return usage(`field %d of the action is not NAME=VALUE, or repeats a name; `+
			`"match show" spells each legal action`, number)
	}
	typed.Fields[name] = fieldValue(value)
	return nil
}

// fieldValue takes JSON as it is. Other text is a list if it has commas, and else a string.
func fieldValue(text string) jsontext.Value {
	if jsontext.Value(text).IsValid() {
		return jsontext.Value(text)
	}
	if !strings.Contains(text, ",") {
		quoted, _ := json.Marshal(text) // The text is valid UTF-8.
		return quoted
	}
	var items []jsontext.Value
	for item := range strings.SplitSeq(text, ",") {
		items = append(items, fieldValue(item))
	}
	list, _ := json.Marshal(items) // Each item is valid JSON.
	return list
}

// A choice is a legal action, as the commands show it.
type choice struct {
	Kind   string                    `json:"kind"`
	Params map[string]jsontext.Value `json:",embed"`
	// Words are what to give "match act".
	Words string `json:"words"`
	Note  string `json:"note,omitzero"`
}

func choicesOf(g *rules.Game, legal []rules.Choice) []choice {
	var choices []choice
	for _, c := range legal {
		choices = append(choices, choiceOf(g, c))
	}
	return choices
}

func choiceOf(g *rules.Game, c rules.Choice) choice {
	kind, _ := g.Kind(c.Kind)
	params := game.Spell(g, c.Action).Fields
	words := []string{c.Kind}
	for _, name := range kind.Params {
		words = append(words, name+"="+strings.Trim(string(params[name]), `"`))
	}
	if kind.Secret == rules.Hides {
		for _, name := range g.SecretFields() {
			words = append(words, name+"=…")
		}
	}
	return choice{Kind: c.Kind, Params: params, Words: strings.Join(words, " "), Note: c.Note}
}

// exampleAction spells the first of g's kinds that takes parameters, or else resign,
// which every game has.
func exampleAction(g *rules.Game) string {
	first := slices.IndexFunc(g.Kinds, func(k rules.Kind) bool {
		return len(k.Params) > 0 && k.Secret != rules.Hides
	})
	if first < 0 {
		return action.Resign
	}
	kind := g.Kinds[first]
	example := rules.Action{Kind: kind.Name, Params: map[string]int{}}
	for _, param := range g.Params {
		if param.Words != nil {
			example.Params[param.Name] = 0 // Only the first word is sure to exist.
		} else {
			example.Params[param.Name] = 1
		}
	}
	words := choiceOf(g, rules.Choice{Action: example}).Words
	if kind.EndsTurn == rules.Optional {
		words += " end_turn"
	}
	return words
}
