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
	for i, word := range rejoinLists(words[1:]) {
		if err := addField(typed, word, i+1); err != nil {
			return nil, err
		}
	}
	return typed, nil
}

// rejoinLists undoes the shell's split of a list that was typed with spaces, as in "digits=[1, 2, 3]".
func rejoinLists(words []string) []string {
	var fields []string
	for _, word := range words {
		last := len(fields) - 1
		isOpen := last >= 0 && (strings.HasSuffix(fields[last], ",") || strings.HasSuffix(fields[last], "["))
		goesOn := last >= 0 && (strings.HasPrefix(word, ",") || strings.HasPrefix(word, "]"))
		if (isOpen || goesOn) && !strings.Contains(word, "=") {
			fields[last] += word
		} else {
			fields = append(fields, word)
		}
	}
	return fields
}

// completeLists makes a list of each of g's list parameters that was typed with no comma, and
// so has one item or none.
func completeLists(g *rules.Game, typed *game.Typed) {
	for _, param := range g.Params {
		value, isGiven := typed.Fields[param.Name]
		switch {
		case param.Length == 0 || !isGiven || value.Kind() == '[':
		case string(value) == `""`:
			typed.Fields[param.Name] = jsontext.Value("[]")
		default:
			typed.Fields[param.Name] = jsontext.Value("[" + string(value) + "]")
		}
	}
}

// parseActionIn is [parseAction] for the words that follow a match's file.
func (c call) parseActionIn(m *game.Match) (*game.Typed, error) {
	typed, err := parseAction(c.Args().Tail())
	// A game that this program lacks is reported when the match is checked.
	if g, _ := c.games.Find(m.Setup.Game, m.Setup.RulesVersion); g != nil && typed != nil {
		completeLists(g, typed)
	}
	return typed, err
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
	// A shell takes the quotes from the words in a list, and leaves its brackets.
	if strings.Count(text, "[") == 1 && strings.HasPrefix(text, "[") {
		text = strings.TrimSuffix(text[1:], "]")
	}
	var items []jsontext.Value
	for item := range strings.SplitSeq(text, ",") {
		items = append(items, fieldValue(strings.TrimSpace(item)))
	}
	list, _ := json.Marshal(items) // Each item is valid JSON.
	return list
}

// A choice is a legal action, as the commands show it.
type choice struct {
	Kind    string                    `json:"kind"`
	Params  map[string]jsontext.Value `json:",embed"`
	EndTurn bool                      `json:"end_turn,omitzero"`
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
	typed := game.Spell(g, c.Action)
	return choice{Kind: c.Kind, Params: typed.Fields, EndTurn: c.EndTurn, Words: actionWords(g, typed), Note: c.Note}
}

// actionWords returns what to give "match act" for an action, with a gap for each field of a secret.
func actionWords(g *rules.Game, typed game.Typed) string {
	kind, _ := g.Kind(typed.Kind)
	bare := strings.NewReplacer(`"`, "", "[", "", "]", "")
	words := []string{typed.Kind}
	for _, name := range kind.Params {
		value := typed.Fields[name].Clone()
		_ = value.Compact() // A value that is absent stays empty.
		words = append(words, name+"="+bare.Replace(string(value)))
	}
	if kind.Secret == rules.Hides {
		for _, name := range g.SecretFields() {
			words = append(words, name+"=…")
		}
	}
	if typed.EndTurn {
		words = append(words, "end_turn")
	}
	return strings.Join(words, " ")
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
	example := rules.Action{
		Kind:    kind.Name,
		Params:  map[string]int{},
		Lists:   map[string][]int{},
		EndTurn: kind.EndsTurn == rules.Optional,
	}
	for _, param := range g.Params {
		value := 1
		if param.Words != nil {
			value = 0 // Only the first word is sure to exist.
		}
		const shortList = 3
		switch {
		case param.Length == 0:
			example.Params[param.Name] = value
		case param.MayBeShorter:
			example.Lists[param.Name] = slices.Repeat([]int{value}, min(param.Length, shortList))
		default:
			example.Lists[param.Name] = slices.Repeat([]int{value}, param.Length)
		}
	}
	return actionWords(g, game.Spell(g, example))
}
