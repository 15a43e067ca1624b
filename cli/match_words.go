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
		name, value, hasValue := strings.Cut(strings.ToValidUTF8(word, "?"), "=")
		name = strings.ToLower(name)
		switch _, twice := typed.Fields[name]; {
		case name == "end_turn" && (!hasValue || value == "true" || value == "false"):
			typed.EndTurn = value != "false"
		case name == "end_turn":
			return nil, usage("end_turn stands alone, or is true or false")
		case name == "seat" || name == "kind":
			return nil, usage("an action takes no %s=: --as gives its seat, and its first word its kind", name)
		case !hasValue || twice:
			return nil, usage("field %d of the action is not NAME=VALUE, or repeats a name; \"match show\" spells each legal action", i+1)
		default:
			typed.Fields[name] = fieldValue(value)
		}
	}
	return typed, nil
}

func fieldValue(text string) jsontext.Value {
	if jsontext.Value(text).IsValid() {
		return jsontext.Value(text)
	}
	var quoted []byte
	if items := strings.Split(text, ","); len(items) > 1 {
		values := make([]jsontext.Value, len(items))
		for i, item := range items {
			values[i] = fieldValue(item)
		}
		quoted, _ = json.Marshal(values) // each is valid JSON
	} else {
		quoted, _ = json.Marshal(text) // which is valid UTF-8
	}
	return quoted
}

type choice struct {
	Kind   string                    `json:"kind"`
	Params map[string]jsontext.Value `json:",embed"`
	// Words are what to give "match act".
	Words string `json:"words"`
	Note  string `json:"note,omitzero"`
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
	return choice{c.Kind, params, strings.Join(words, " "), c.Note}
}

// exampleAction spells the first of g's kinds that takes parameters, or else resign,
// which every game has.
func exampleAction(g *rules.Game) string {
	at := slices.IndexFunc(g.Kinds, func(k rules.Kind) bool { return len(k.Params) > 0 && k.Secret != rules.Hides })
	if at < 0 {
		return action.Resign
	}
	kind := g.Kinds[at]
	example := rules.Action{Kind: kind.Name, Params: map[string]int{}}
	for _, param := range g.Params {
		if param.Words != nil {
			example.Params[param.Name] = 0 // it may have only one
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
