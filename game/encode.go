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
	if err := checkParamNames(kind, a.Params); err != nil {
		return gadget.Body{}, err
	}
	body := gadget.Body{
		Nonce:   arith.Const(a.Nonce),
		Seat:    arith.Const(a.Seat),
		Kind:    arith.Const(numberOf(g, kind)),
		EndTurn: arith.Truth(a.EndTurn),
	}
	for _, p := range g.Params {
		body.Params = append(body.Params, arith.Sized{Int: arith.Const(a.Params[p.Name]), Bits: p.Bits, Name: p.Name})
	}
	if g.HasSecrets() {
		body.Hidden = []arith.Value{a.Commitment.Value()}
	}
	return body, nil
}

// checkParamNames fails unless params has just those that the kind carries.
func checkParamNames(kind rules.Kind, params map[string]int) error {
	carried := paramsCarriedBy(kind)
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if !slices.Contains(carried, name) {
			return unknownField(name, kind)
		}
	}
	for _, name := range carried {
		if _, ok := params[name]; !ok {
			return jsonfile.Malformed("missing field %q for %s", name, kind.Name)
		}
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
		names = append(names, k.Name)
	}
	return fmt.Errorf("%s has no action %.40q, only %s, resign and timeout", g.Name, name, strings.Join(names, ", "))
}

func unknownField(name string, kind rules.Kind) error {
	return jsonfile.Malformed("unknown field %.40q for %s", name, kind.Name)
}
