package rules

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// A Game is what [Define] returns. Programs hand it to the engine, and may read its
// outline.
type Game struct {
	Outline
	untyped
}

// untyped is a [Definition] with its types hidden, and the engine's way in.
type untyped interface {
	// Normalize returns options as a person typed them, in the form that is signed.
	Normalize(typed jsontext.Value) (jsontext.Value, error)
	// FairOptions returns what a competition pins by default, in the form that is
	// signed. It fails for a game that has required options and supplies none.
	FairOptions() (jsontext.Value, error)
	// CheckStandard says why a competition without pinned setups refuses legal options.
	CheckStandard(options jsontext.Value) error
	// Begin returns the first position of a match with these options.
	Begin(options jsontext.Value) (Start[engine.Board], error)
	// Blank returns a board of zeros, which gives a circuit its shape.
	Blank() engine.Board
	// Simulate returns options and a player for a match between bots.
	Simulate(random *rand.Rand, actions int) (jsontext.Value, func(b engine.Board, seat int) Action, error)

	// ParseSecret returns the secret that a person typed.
	ParseSecret(typed jsontext.Value) (engine.Secret, error)
	// SecretFields names the fields that a hiding action has for its secret.
	SecretFields() []string

	// The rest call the author's functions of the same names. Draw returns nil, and
	// Choices false, if the game has none.
	View(engine.Board) (jsontext.Value, error)
	Describe(engine.Board) string
	DescribeSecret(b engine.Board, seat int, secret engine.Secret) string
	Draw(engine.Board) *Picture
	Narrate(e Event, before, after engine.Board) string
	Choices(b engine.Board, seat int) ([]Choice, bool)
}

type definition[O, B, V any] struct {
	Definition[O, B, V]
}

func (d *definition[O, B, V]) Normalize(typed jsontext.Value) (jsontext.Value, error) {
	options, _, err := d.setUp(typed, jsonfile.AnyCase)
	if err != nil {
		return nil, err
	}
	return json.Marshal(options, json.Deterministic(true))
}

func (d *definition[O, B, V]) FairOptions() (jsontext.Value, error) {
	if d.Fair == nil {
		return d.Normalize(jsontext.Value("{}"))
	}
	typed, err := json.Marshal(d.Fair())
	if err != nil {
		return nil, err
	}
	return d.Normalize(typed)
}

func (d *definition[O, B, V]) CheckStandard(text jsontext.Value) error {
	if d.Standard == nil {
		return nil
	}
	var options O
	if err := jsonfile.Unmarshal(text, &options, jsonfile.Exact); err != nil {
		return err
	}
	return d.Standard(&options)
}

func (d *definition[O, B, V]) Begin(options jsontext.Value) (Start[engine.Board], error) {
	_, start, err := d.setUp(options, jsonfile.Exact)
	return Start[engine.Board]{&board[O, B, V]{d, start.Board}, start.Scores}, err
}

func (d *definition[O, B, V]) setUp(text jsontext.Value, names jsonfile.Names) (options O, start Start[B], err error) {
	if err := jsonfile.Unmarshal(text, &options, names); err != nil {
		return options, start, fmt.Errorf("in the setup, %w", jsonfile.Unplaced(err))
	}
	start = Start[B]{blank[B](), make([]int, d.Seats)}
	return options, start, d.Setup(&options, &start)
}

func (d *definition[O, B, V]) Blank() engine.Board { return &board[O, B, V]{d, blank[B]()} }

func (d *definition[O, B, V]) ParseSecret(typed jsontext.Value) (engine.Secret, error) {
	if typed == nil {
		typed = jsontext.Value("{}")
	}
	return d.Secret.parse(typed)
}

func (d *definition[O, B, V]) SecretFields() []string { return d.Secret.fields() }

func (d *definition[O, B, V]) Simulate(random *rand.Rand, actions int) (jsontext.Value, func(engine.Board, int) Action, error) {
	if d.Bots == nil {
		return nil, nil, errors.New(d.Name + " has no bots")
	}
	options, bot := d.Bots(random, actions)
	text, err := json.Marshal(options, json.Deterministic(true))
	return text, func(b engine.Board, seat int) Action { return bot(d.state(b), seat) }, err
}

// state gives a board of this game its type again.
func (d *definition[O, B, V]) state(b engine.Board) *B { return &b.(*board[O, B, V]).state }

func (d *definition[O, B, V]) View(b engine.Board) (jsontext.Value, error) {
	return json.Marshal(d.Definition.View(d.state(b)), json.Deterministic(true))
}

func (d *definition[O, B, V]) Describe(b engine.Board) string {
	return d.Definition.Describe(d.state(b))
}

func (d *definition[O, B, V]) DescribeSecret(b engine.Board, seat int, secret engine.Secret) string {
	return d.Secret.describe(d.state(b), seat, secret)
}

func (d *definition[O, B, V]) Draw(b engine.Board) *Picture {
	if d.Definition.Draw == nil {
		return nil
	}
	return new(d.Definition.Draw(d.state(b)))
}

func (d *definition[O, B, V]) Narrate(e Event, before, after engine.Board) string {
	return d.Definition.Narrate(e, d.state(before), d.state(after))
}

func (d *definition[O, B, V]) Choices(b engine.Board, seat int) ([]Choice, bool) {
	if d.Definition.Choices == nil {
		return nil, false
	}
	return d.Definition.Choices(d.state(b), seat), true
}
