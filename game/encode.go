package game

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/rules"
)

// The numbers of the engine's own kinds. A game's are their places in its list.
const (
	resignKind  = engine.MaxKinds
	timeoutKind = engine.MaxKinds + 1
)

// encode returns an action in numbers, whose ranges it leaves to the circuit. It
// fails on an unknown kind, and on an unknown or missing parameter.
func encode(g *rules.Game, a action.Signed) (gadget.Body, error) {
	kind, ok := g.Kind(a.Kind)
	if !ok {
		return gadget.Body{}, unknownKind(g, a.Kind)
	}
	if err := checkFields(g, kind, a.Action); err != nil {
		return gadget.Body{}, err
	}
	body := gadget.Body{
		Nonce:   arith.Const(a.Nonce),
		Seat:    arith.Const(a.Seat),
		Kind:    arith.Const(numberOf(g, kind)),
		EndTurn: arith.Truth(a.EndTurn),
	}
	for _, p := range g.Params {
		body.Params = append(body.Params, numbersOf(p, a.Action)...)
	}

	hidden := a.Commitment
	sealOrSalt := a.Salt
	if isSeal(g, kind) {
		hidden = Digest{}
		sealOrSalt = a.Commitment
	}
	if g.HasSecrets() {
		body.Hidden = []arith.Value{hidden.Value()}
	}
	if g.HasSealedMoves() {
		body.Sealing = []arith.Value{sealOrSalt.Value()}
	}
	return body, nil
}

// isSeal reports whether a kind is the engine's seal. A game with no simultaneous moves
// may have a kind of its own by that name.
func isSeal(g *rules.Game, kind rules.Kind) bool {
	return kind.Name == action.Seal && g.HasSealedMoves()
}

// checkFields fails unless an action has just the parameters that its kind carries, and an
// author just if its kind is open.
func checkFields(g *rules.Game, kind rules.Kind, a action.Action) error {
	carried := paramsCarriedBy(kind)
	given := slices.AppendSeq(slices.Collect(maps.Keys(a.Params)), maps.Keys(a.Lists))
	slices.Sort(given)
	for _, name := range given {
		if !slices.Contains(carried, name) {
			return unknownField(name, kind)
		}
	}
	for _, name := range carried {
		if !slices.Contains(given, name) {
			return missingField(name, kind)
		}
		if err := checkForm(paramOf(g, name), a); err != nil {
			return err
		}
	}
	switch {
	case kind.Open && a.Author == nil:
		return missingField("author", kind)
	case !kind.Open && a.Author != nil:
		return unknownField("author", kind)
	}
	return nil
}

// checkForm fails unless a parameter is a number, or a list of a legal length, as it is declared.
func checkForm(param rules.Param, a action.Action) error {
	_, isNumber := a.Params[param.Name]
	list, isList := a.Lists[param.Name]
	switch {
	case param.Length == 0 && isList:
		return jsonfile.Malformed("%s must be a whole number, not a list", param.Name)
	case param.Length > 0 && isNumber:
		return jsonfile.Malformed("%s must be a list", param.Name)
	case param.MayBeShorter && len(list) > param.Length:
		return fmt.Errorf("%s must have at most %d numbers, not %d", param.Name, param.Length, len(list))
	case !param.MayBeShorter && len(list) != param.Length:
		return fmt.Errorf("%s must have %d numbers, not %d", param.Name, param.Length, len(list))
	}
	return nil
}

// paramsCarriedBy names the parameters that a signed action of this kind has.
func paramsCarriedBy(k rules.Kind) []string { return slices.Concat(k.Params, k.Discloses) }

func numberOf(g *rules.Game, kind rules.Kind) int {
	switch kind.Name {
	case action.Resign:
		return resignKind
	case action.Timeout:
		return timeoutKind
	}
	return slices.IndexFunc(g.Kinds, func(k rules.Kind) bool { return k.Name == kind.Name })
}

// paramOf returns a parameter that one of g's kinds names, and so g declares.
func paramOf(g *rules.Game, name string) rules.Param {
	i := slices.IndexFunc(g.Params, func(p rules.Param) bool { return p.Name == name })
	return g.Params[i]
}

func unknownKind(g *rules.Game, name string) error {
	var names []string
	for _, k := range g.Kinds {
		if !isSeal(g, k) {
			names = append(names, k.Name)
		}
	}
	return fmt.Errorf("%s has no action %.40q, only %s, resign and timeout", g.Name, name, strings.Join(names, ", "))
}

func unknownField(name string, kind rules.Kind) error {
	return jsonfile.Malformed("unknown field %.40q for %s", name, kind.Name)
}

func missingField(name string, kind rules.Kind) error {
	return jsonfile.Malformed("missing field %q for %s", name, kind.Name)
}
