// Package scene gives a page all that it needs to play a game of which it knows nothing.
//
// Call [New] for each position. The result goes to the page's script as JSON. It holds no
// rule: the page puts each action that it composes to the engine.
package scene

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/svg"
)

// Pictures are what a game draws of one position. Any of them may be nil.
type Pictures struct {
	// Now is the board as everyone sees it, and Before the same before the last action.
	Now, Before *rules.Picture
	// Action shows what the last action did.
	Action *rules.Picture
	// Own is the board as the owner of a secret, or of a draft of one, sees it.
	Own *rules.Picture
}

// A Scene is a position as one party plays it.
type Scene struct {
	// SVG is the board to play on. It is empty if the game has no picture.
	SVG string `json:"svg,omitzero"`
	// ActionSVG shows the last action apart, if it cannot be drawn over the board.
	ActionSVG string `json:"action_svg,omitzero"`
	// These are as in [rules.Picture].
	Caption  string          `json:"caption,omitzero"`
	XParam   string          `json:"x_param,omitzero"`
	YParam   string          `json:"y_param,omitzero"`
	Draft    jsontext.Value  `json:"draft,omitzero"`
	Steering *rules.Steering `json:"steering,omitzero"`

	Kinds map[string]Kind `json:"kinds"`
	// SecretFields are those that an action has for the secret that it hides.
	SecretFields []string `json:"secret_fields"`
}

// A Kind is what a page must know of a sort of action to compose one.
type Kind struct {
	Params []Param `json:"params"`
	// MayEndTurn holds if the player chooses whether it ends the turn.
	MayEndTurn bool `json:"may_end_turn"`
	Hides      bool `json:"hides"`
	// OnlyProves holds if it has no parameter, and all that it does follows from the player's secret.
	OnlyProves bool `json:"only_proves"`
}

// A Param is as in [rules.Param].
type Param struct {
	Name   string   `json:"name"`
	Words  []string `json:"words,omitzero"`
	Length int      `json:"length,omitzero"`
}

// New returns the scene of a position of this game.
func New(g *rules.Game, pictures Pictures) *Scene {
	s := &Scene{Kinds: kindsOf(g)}
	if g.HasSecrets() {
		s.SecretFields = g.SecretFields()
	}
	shown := cmp.Or(pictures.Own, pictures.Now)
	if shown == nil {
		return s
	}
	public := cmp.Or(pictures.Now, shown)
	s.Caption = shown.Caption
	s.XParam = shown.XParam
	s.YParam = shown.YParam
	s.Steering = shown.Steering
	s.Draft = public.Draft

	before := pictures.Before
	if pictures.Own != nil {
		before = nil // Its marks need not be those of the owner's picture.
	}
	switch {
	case pictures.Action == nil:
		s.SVG = svg.Render(shown, before)
	case isSameBoard(pictures.Action, public) && isSameField(public, shown):
		s.SVG = svg.Render(withAction(*shown, public, pictures.Action), before)
	default:
		s.SVG = svg.Render(shown, nil)
		s.ActionSVG = svg.Render(pictures.Action, pictures.Before)
	}
	return s
}

func isSameField(a, b *rules.Picture) bool { return a.Width == b.Width && a.Height == b.Height }

// isSameBoard reports whether an action's picture has the present board's marks. It does
// not if the action cleared the board, and is drawn on the board as it was.
func isSameBoard(action, now *rules.Picture) bool {
	type place struct {
		x, y  int
		faded bool
	}
	drawn := map[place]bool{}
	for _, mark := range action.Marks {
		drawn[place{mark.X, mark.Y, mark.Faded}] = true
	}
	isMissing := func(mark rules.Mark) bool { return !drawn[place{mark.X, mark.Y, mark.Faded}] }
	return isSameField(action, now) && !slices.ContainsFunc(now.Marks, isMissing)
}

// withAction adds to a picture the lines and labels that an action's has beyond the public board's.
func withAction(shown rules.Picture, public, action *rules.Picture) *rules.Picture {
	shown.Lines = slices.Concat(shown.Lines, without(action.Lines, public.Lines))
	shown.Labels = slices.Concat(shown.Labels, without(action.Labels, public.Labels))
	return &shown
}

func without[Shape comparable](all, some []Shape) []Shape {
	return slices.DeleteFunc(slices.Clone(all), func(shape Shape) bool { return slices.Contains(some, shape) })
}

func kindsOf(g *rules.Game) map[string]Kind {
	params := map[string]Param{}
	for _, p := range g.Params {
		params[p.Name] = Param{Name: p.Name, Words: p.Words, Length: p.Length}
	}
	kinds := map[string]Kind{}
	for _, k := range g.Kinds {
		kind := Kind{
			MayEndTurn: k.EndsTurn == rules.Optional,
			Hides:      k.Secret == rules.Hides,
			OnlyProves: k.Secret != rules.Public && k.Secret != rules.Hides && len(k.Params) == 0,
		}
		for _, name := range k.Params {
			kind.Params = append(kind.Params, params[name])
		}
		kinds[k.Name] = kind
	}
	return kinds
}
