package rules

import (
	"fmt"
	"math/rand/v2"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// An untyped is an author's [Definition] as an [engine.Definition], which says what
// each method does. It turns options and views into JSON, and boards into interfaces.
type untyped[O, B, V any] struct {
	typed Definition[O, B, V]
}

func (u *untyped[O, B, V]) Normalize(typed jsontext.Value) (jsontext.Value, error) {
	options, _, err := u.setUp(typed, jsonfile.AnyCase)
	if err != nil {
		return nil, err
	}
	return json.Marshal(options, json.Deterministic(true))
}

func (u *untyped[O, B, V]) FairOptions() (jsontext.Value, error) {
	if u.typed.Fair == nil {
		return u.Normalize(jsontext.Value("{}"))
	}
	text, err := json.Marshal(u.typed.Fair())
	if err != nil {
		return nil, err
	}
	return u.Normalize(text)
}

func (u *untyped[O, B, V]) CheckStandard(text jsontext.Value) error {
	if u.typed.Standard == nil {
		return nil
	}
	var options O
	if err := jsonfile.Unmarshal(text, &options, jsonfile.Exact); err != nil {
		return err
	}
	return u.typed.Standard(&options)
}

func (u *untyped[O, B, V]) Begin(options jsontext.Value) (engine.Start, error) {
	_, start, err := u.setUp(options, jsonfile.Exact)
	if err != nil {
		return engine.Start{}, err
	}
	return engine.Start{Board: u.boardOf(start.Board), Scores: start.Scores, AwaitsAll: start.AwaitsAll}, nil
}

// setUp reads options, and runs the author's Setup, which may add defaults to them.
func (u *untyped[O, B, V]) setUp(text jsontext.Value, names jsonfile.Names) (O, Start[B], error) {
	var options O
	if err := jsonfile.Unmarshal(text, &options, names); err != nil {
		return options, Start[B]{}, fmt.Errorf("in the setup, %w", jsonfile.Unplaced(err))
	}
	start := Start[B]{Board: blank[B](), Scores: make([]int, u.typed.Seats)}
	err := u.typed.Setup(&options, &start)
	return options, start, err
}

func (u *untyped[O, B, V]) JudgesForfeits() bool { return u.typed.Forfeit != nil }

func (u *untyped[O, B, V]) Blank() engine.Board { return u.boardOf(blank[B]()) }

func (u *untyped[O, B, V]) Simulate(
	random *rand.Rand, actions int,
) (jsontext.Value, func(engine.Board, int) Action, error) {
	if u.typed.Bots == nil {
		options, err := u.FairOptions()
		if err != nil {
			return nil, nil, fmt.Errorf("%s has no bots, and no default options: %w", u.typed.Name, err)
		}
		return options, nil, nil
	}
	options, bot := u.typed.Bots(random, actions)
	text, err := json.Marshal(options, json.Deterministic(true))
	if err != nil || bot == nil {
		return text, nil, err
	}
	play := func(b engine.Board, seat int) Action { return bot(stateOf[B](b), seat) }
	return text, play, nil
}

func (u *untyped[O, B, V]) Strategy(random *rand.Rand, b engine.Board, seat int, legal []Action) Action {
	if u.typed.Strategy == nil {
		return legal[random.IntN(len(legal))]
	}
	return u.typed.Strategy(random, stateOf[B](b), seat, legal)
}

func (u *untyped[O, B, V]) RandomSecret(random *rand.Rand) jsontext.Value {
	return u.typed.Secret.random(random)
}

func (u *untyped[O, B, V]) ParseSecret(typed jsontext.Value) (engine.Secret, error) {
	if typed == nil {
		typed = jsontext.Value("{}")
	}
	return u.typed.Secret.parse(typed)
}

func (u *untyped[O, B, V]) SecretFields() []string { return u.typed.Secret.fields() }

func (u *untyped[O, B, V]) View(b engine.Board) (jsontext.Value, error) {
	return json.Marshal(u.typed.View(stateOf[B](b)), json.Deterministic(true))
}

func (u *untyped[O, B, V]) Describe(b engine.Board) string { return u.typed.Describe(stateOf[B](b)) }

func (u *untyped[O, B, V]) DescribeSecret(b engine.Board, seat int, secret engine.Secret) string {
	return u.typed.Secret.describe(stateOf[B](b), seat, secret)
}

func (u *untyped[O, B, V]) Draw(b engine.Board) *Picture {
	if u.typed.Draw == nil {
		return nil
	}
	return new(u.typed.Draw(stateOf[B](b)))
}

func (u *untyped[O, B, V]) DrawAction(e Event, before, after engine.Board) *Picture {
	if u.typed.DrawAction == nil {
		return u.Draw(after)
	}
	return new(u.typed.DrawAction(e, stateOf[B](before), stateOf[B](after)))
}

func (u *untyped[O, B, V]) DrawSecret(b engine.Board, seat int, secret engine.Secret) *Picture {
	return u.typed.Secret.draw(stateOf[B](b), seat, secret)
}

func (u *untyped[O, B, V]) Narrate(e Event, before, after engine.Board) string {
	return u.typed.Narrate(e, stateOf[B](before), stateOf[B](after))
}

func (u *untyped[O, B, V]) Choices(b engine.Board, seat int) ([]Choice, bool) {
	if u.typed.Choices == nil {
		return nil, false
	}
	return u.typed.Choices(stateOf[B](b), seat), true
}

func (u *untyped[O, B, V]) boardOf(state B) engine.Board {
	return &board[B]{state: state, outline: &u.typed.Outline, step: u.typed.stepOrForfeit, secret: u.typed.Secret}
}

// stateOf gives a board its author's type again.
func stateOf[B any](b engine.Board) *B { return &b.(*board[B]).state }
