package rules

import (
	"math/rand/v2"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// A Secret is the part of a game that only its player can run. Each seat holds one
// secret at a time. The engine salts it, commits to it when an action hides it, and
// holds every action that reads or changes it to that commitment.
//
// Such an action is proved by its player as they make it. Everyone else checks the
// proof, and runs only the game's public step function, which sees nothing of the
// secret but the parameters that the action discloses.
//
// Typed is a struct with JSON tags, for the fields that a person gives a hiding
// action. Held is the same in Ints and Bools, like a field of the board.
type Secret[Board, Typed, Held any] struct {
	// Parse converts what a person typed. An error is [BadAction], and must not
	// quote the secret. A cheat skips Parse, so no rule may rest on it.
	Parse func(Typed) (Held, error)

	// Step judges an action that uses the acting seat's secret, against the board as
	// it was before. It may only require things and call [Step.Disclose].
	Step func(Step, *Board, Held)

	// Change is like Step, and also alters the secret. It runs after Step, and is enabled
	// only for a kind that [Changes] or [Draws]. A game without those has none.
	Change func(Step, *Board, *Held)

	// Random returns a legal secret for a bot to hide. Without it, a bot types no field.
	Random func(*rand.Rand) Typed

	// Describe shows a seat its own secret, in whole lines, and Draw shows it the board with
	// that secret. Both are optional.
	Describe func(b *Board, seat int, held Held) string
	Draw     func(b *Board, seat int, held Held) Picture
}

// SecretOf is any [Secret] of a game with this board.
type SecretOf[Board any] interface {
	parse(typed jsontext.Value) (engine.Secret, error)
	step(s Step, b *Board, secret engine.Secret) engine.SecretResult
	random(*rand.Rand) jsontext.Value
	draw(b *Board, seat int, secret engine.Secret) *Picture
	hasChange() bool
	describe(b *Board, seat int, secret engine.Secret) string
	fields() []string
	isComplete() bool
}

func (d Secret[B, T, H]) parse(text jsontext.Value) (engine.Secret, error) {
	var typed T
	if err := jsonfile.Unmarshal(text, &typed, jsonfile.AnyCase); err != nil {
		return nil, jsonfile.Unplaced(err)
	}
	value, err := d.Parse(typed)
	return engine.Held[H]{Record: value}, err
}

// step takes the secret as advice, and runs the author's step and change.
func (d Secret[B, T, H]) step(s Step, b *B, secret engine.Secret) engine.SecretResult {
	known, _ := secret.(engine.Held[H]) // nil stands for zeros
	held := arith.Open(s.scope, "secret", known.Record)
	words := arith.Pack(s.scope, "secret", held)
	// An action that uses no secret must give zeros, so that it has only one witness.
	for _, word := range words {
		s.scope.Otherwise().RequireZero(word, BadAction, "the action takes no secret")
	}
	d.Step(s, b, held)
	if d.Change == nil {
		return engine.SecretResult{Packed: words}
	}

	changes := s.When(wrapBool(s.in.Changes))
	changed := arith.Clone(held)
	d.Change(changes, b, &changed)
	changed = arith.If(s.in.Changes, changed, held)
	arith.Fit(s.scope, "secret", &changed)
	return engine.SecretResult{
		Packed:        words,
		Changed:       engine.Held[H]{Record: changed},
		ChangedPacked: arith.Pack(s.scope, "secret", changed),
	}
}

func (d Secret[B, T, H]) random(random *rand.Rand) jsontext.Value {
	if d.Random == nil {
		return nil
	}
	return Hide(d.Random(random))
}

func (d Secret[B, T, H]) draw(b *B, seat int, secret engine.Secret) *Picture {
	if d.Draw == nil {
		return nil
	}
	known, _ := secret.(engine.Held[H])
	return new(d.Draw(b, seat, known.Record))
}

func (d Secret[B, T, H]) hasChange() bool { return d.Change != nil }

func (d Secret[B, T, H]) describe(b *B, seat int, secret engine.Secret) string {
	if d.Describe == nil {
		return ""
	}
	known, _ := secret.(engine.Held[H])
	return d.Describe(b, seat, known.Record)
}

func (Secret[B, T, H]) fields() []string { return jsonfile.Fields[T]() }

func (d Secret[B, T, H]) isComplete() bool { return d.Parse != nil && d.Step != nil }

// Hide returns what a person would type as typed, for a bot's [Action].Secret.
func Hide[Typed any](typed Typed) jsontext.Value {
	text, err := json.Marshal(typed)
	if err != nil {
		panic("rules: a secret's typed form is not JSON")
	}
	return text
}
