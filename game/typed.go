package game

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/rules"
)

// Typed is an action as a person writes it: in any letter case, with words for
// the parameters that have them, and with any secret among its fields. The field "by"
// names the author of an open action.
type Typed struct {
	Seat    int                       `json:"seat"`
	Kind    string                    `json:"kind"`
	Fields  map[string]jsontext.Value `json:",embed"`
	EndTurn bool                      `json:"end_turn,omitzero"`
}

// Parse returns the next action that a person means, without judging it.
func (p *Position) Parse(t Typed) (action.Action, error) {
	a, err := t.parse(p.game)
	if err != nil {
		return a, p.rejectUnencodable(err)
	}
	return a, nil
}

func (t Typed) parse(g *rules.Game) (action.Action, error) {
	a := action.Action{Seat: t.Seat, Kind: strings.ToLower(strings.TrimSpace(t.Kind)), Params: map[string]int{}}
	kind, ok := g.Kind(a.Kind)
	if !ok {
		return a, unknownKind(g, t.Kind)
	}
	// A kind that always ends the turn does not carry the flag, so that it has one encoding.
	a.EndTurn = t.EndTurn && kind.EndsTurn != rules.Always

	secret := map[string]jsontext.Value{}
	seen := map[string]bool{}
	for _, field := range slices.Sorted(maps.Keys(t.Fields)) {
		name := strings.ToLower(field)
		if seen[name] {
			return a, jsonfile.Malformed("the field %q is there twice", name)
		}
		seen[name] = true
		var err error
		switch {
		case slices.Contains(kind.Params, name):
			err = parseInto(&a, paramOf(g, name), t.Fields[field])
		case kind.Open && name == byField:
			if json.Unmarshal(t.Fields[field], &a.By) != nil || a.By == "" {
				err = jsonfile.Malformed("%s must be a name, in quotes", byField)
			}
		case kind.Secret == rules.Hides:
			secret[field] = t.Fields[field]
		default:
			err = unknownField(field, kind)
		}
		if err != nil {
			return a, err
		}
	}
	if kind.Secret == rules.Hides {
		a.Secret = rules.Hide(secret)
	}
	return a, nil
}

const byField = "by"

// parseInto gives an action one parameter, which may be a list.
func parseInto(a *action.Action, p rules.Param, text jsontext.Value) (err error) {
	if p.Length == 0 {
		a.Params[p.Name], err = parseParam(p, text)
		return err
	}
	var items []jsontext.Value
	if jsonfile.Unmarshal(text, &items, jsonfile.AnyCase) != nil {
		return jsonfile.Malformed("%s must be a list, in square brackets", p.Name)
	}
	list := make([]int, len(items))
	for i, item := range items {
		list[i], err = parseParam(p, item)
		if err != nil {
			return fmt.Errorf("each item of %w", err)
		}
	}
	if a.Lists == nil {
		a.Lists = map[string][]int{}
	}
	a.Lists[p.Name] = list
	return nil
}

// parseParam reads one of a parameter's words, or a number if it has none.
func parseParam(p rules.Param, text jsontext.Value) (int, error) {
	var word string
	_ = json.Unmarshal(text, &word) // a value that is not a string leaves it empty
	if p.Words != nil {
		n := slices.IndexFunc(p.Words, func(w string) bool { return strings.EqualFold(w, word) })
		if n < 0 {
			return 0, fmt.Errorf("%s must be one of %s", p.Name, strings.Join(p.Words, ", "))
		}
		return n, nil
	}
	if isNumber(jsontext.Value(word)) {
		return 0, jsonfile.Malformed("%s must be a whole number, without the quotes", p.Name)
	}
	var n int
	if jsonfile.Unmarshal(text, &n, jsonfile.AnyCase) != nil {
		return 0, jsonfile.Malformed("%s must be a whole number", p.Name)
	}
	return n, nil
}

func isNumber(text jsontext.Value) bool { return text.Kind() == '0' && text.IsValid() }

// Spell returns a legal action of g as a person would write it, but for any secret or author.
func Spell(g *rules.Game, a action.Action) Typed {
	t := Typed{Seat: a.Seat, Kind: a.Kind, Fields: map[string]jsontext.Value{}, EndTurn: a.EndTurn}
	for name, n := range a.Params {
		t.Fields[name] = spellParam(paramOf(g, name), n)
	}
	for name, list := range a.Lists {
		items := make([]jsontext.Value, len(list))
		for i, n := range list {
			items[i] = spellParam(paramOf(g, name), n)
		}
		t.Fields[name] = rules.Hide(items)
	}
	return t
}

func spellParam(p rules.Param, n int) jsontext.Value {
	if p.Words != nil {
		return rules.Hide(p.Words[n]) // which is just the word as JSON
	}
	return fmt.Append(nil, n)
}
