package competition

import (
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// A Patch gives new values for some fields of [Terms], by their names in JSON. A
// null clears its field.
type Patch map[string]jsontext.Value

// PatchOf returns the patch that gives the named fields the values that they have in t.
func (t Terms) PatchOf(names ...string) (Patch, error) {
	fields, err := t.fields()
	if err != nil {
		return nil, err
	}
	patch := Patch{}
	for _, name := range names {
		value, isEncoded := fields[name]
		if !isEncoded {
			value = jsontext.Value("null") // A zero value is left out of the JSON.
		}
		patch[name] = value
	}
	return patch, nil
}

// Amended returns the competition with new terms. It leaves Former and Keys as they were.
func (c Competition) Amended(games game.Games, patch Patch) (Competition, error) {
	g, err := games.Find(c.Game, c.RulesVersion)
	if err != nil {
		return Competition{}, err
	}
	terms, err := c.patched(patch)
	if err != nil {
		return Competition{}, err
	}
	if patch["max_per_pair"] != nil && terms.MaxPerPair == 0 {
		terms.NoPairLimit = true
	}
	terms, err = terms.completed(g, c)
	if err != nil {
		return Competition{}, err
	}
	// A competition that was stored without pinned setups gets them only when asked,
	// since they would shut out matches that have been played for it.
	if patch["setups"] != nil || terms.CustomSetups != c.CustomSetups {
		terms.Setups, err = terms.pinnedSetups(g)
		if err != nil {
			return Competition{}, err
		}
	}
	c.Terms = terms
	return c, nil
}

// WithDefaultReferee returns the patch with a referee in it, if it would otherwise leave some terms with neither a
// referee nor no_referee. If it takes the role from that referee, it also clears their clock.
func (p Patch) WithDefaultReferee(t Terms, referee action.PublicKey) Patch {
	patched, err := t.patched(p)
	if err != nil {
		return p // Whoever applies the patch will report this.
	}
	completed := Patch{}
	maps.Copy(completed, p)
	switch {
	case patched.Referee == nil && !patched.NoReferee:
		completed["referee"] = jsontext.Value(strconv.Quote(referee.String()))
	case !patched.IsRefereedBy(&referee) && p["clock_seconds"] == nil:
		completed["clock_seconds"] = jsontext.Value("null")
	}
	return completed
}

// fields returns the terms as they are in JSON.
func (t Terms) fields() (Patch, error) {
	if t.Roster == nil {
		t.Roster = []Entrant{}
	}
	text, err := json.Marshal(t)
	if err != nil {
		return nil, err
	}
	var fields Patch
	err = json.Unmarshal(text, &fields)
	return fields, err
}

func (t Terms) patched(patch Patch) (Terms, error) {
	fields, err := t.fields()
	if err != nil {
		return Terms{}, err
	}
	if patch["roster"].Kind() == 'n' {
		return Terms{}, badTerms("the roster cannot be null; to take everyone off it, give an empty list")
	}
	// To set either of these two clears the other.
	if patch["referee"].Kind() == '"' || patch["no_referee"].Kind() == 't' {
		delete(fields, "referee")
		delete(fields, "no_referee")
	}
	maps.Copy(fields, patch)
	// A null under an unknown name is left in, so that decoding refuses the name.
	maps.DeleteFunc(fields, func(name string, value jsontext.Value) bool {
		return value.Kind() == 'n' && slices.Contains(jsonfile.Fields[Terms](), name)
	})
	text, err := json.Marshal(fields)
	if err != nil {
		return Terms{}, jsonfile.Unplaced(err)
	}
	var patched Terms
	if err := jsonfile.Unmarshal(text, &patched, jsonfile.Exact); err != nil {
		return Terms{}, jsonfile.Unplaced(err)
	}
	if patched.ID != t.ID || patched.Game != t.Game {
		return Terms{}, badTerms("a competition's id and game cannot change")
	}
	return patched, nil
}
