package rules

import (
	"math/big"
	"reflect"

	"github.com/turnfold/turnfold/internal/arith"
)

// A Once remembers open actions, so that each author's signature serves only once. It is a
// field of the board, with the most that it can remember, a power of four, in a tag:
//
//	Purchases rules.Once `rows:"4096"`
//
// It takes that many actions, whatever they are and in any order. It knows an action by 126
// bits of a hash of its author's key, its serial number, its kind and its parameters. So
// nobody can find an action that would be taken for another author's.
type Once struct {
	wrappedOnce

	index *idIndex // for the native run, which must find an ID's gap
}

type wrappedOnce = arith.Wrapper[usedIDs]

// usedIDs holds a set by its gaps, so that one row shows that an ID is not in it.
//
// Row i has the ID that was used i-th, as High, and the next lower ID or 0, as Low. So the
// rows never overlap, and an ID up to Greatest is unused just if it is strictly inside a row.
// Nothing is inside the rows of zeros that follow.
type usedIDs struct {
	Gaps     Table[gap]
	Count    Int `bits:"31"`
	Greatest openID
}

type gap struct {
	Low, High openID
}

const onceTag arith.Tag = "once"

// Use requires, wherever s is enabled, that the open action has not been used here before,
// and remembers it. One more than o can remember is [BadAction].
func (o *Once) Use(s Step, code Code, reason string) {
	used := arith.Unwrap(o.wrappedOnce)
	id := openIDOf(s.in.OpenID)
	isGreatest := used.Greatest.less(s, id)

	// Any ID but a new greatest must lie inside a gap, which it cuts in two. The prover
	// names the row, but no row will do for an ID that has been used.
	cuts := s.When(isGreatest.Not())
	below := used.Greatest
	used.Gaps.Update(cuts, o.openRowOf(cuts, id), func(around *gap) {
		cuts.Require(around.Low.less(s, id).And(id.less(s, around.High)), code, reason)
		Set(cuts, &below, around.Low)
		around.Low = id
	})
	used.Gaps.Update(s, used.Count, func(spare *gap) { *spare = gap{Low: below, High: id} })

	if s.isKnownEnabled() {
		o.index = o.index.with(id.known(), used.Count.Known())
	}
	Set(s.When(isGreatest), &used.Greatest, id)
	Set(s, &used.Count, used.Count.Add(Const(1)))
	o.wrappedOnce = arith.Wrap(used)
}

// openRowOf takes as advice the row of the gap that holds id. It must be 0 where s is not
// enabled, so that the prover has no freedom.
func (o *Once) openRowOf(s Step, id openID) Int {
	gaps := arith.Unwrap(o.wrappedOnce).Gaps
	row := arith.Sized{Name: "gap", Bits: max(1, gaps.indexBits())}
	if s.isKnownEnabled() {
		row.Int = arith.Const(o.index.rowAtOrAbove(id.known()))
	}
	row = arith.Open(s.scope, "", row)
	s.scope.Otherwise().RequireZero(row.Int.Value(), BadAction, "the action cuts no gap")
	return wrapInt(row.Int)
}

func (o *Once) clear(field reflect.StructField) {
	var used usedIDs
	used.Gaps.reshape(shapeOf[gap](field, wideArity))
	*o = Once{wrappedOnce: arith.Wrap(used)}
}

func (o *Once) placeTop(bits int) {
	used := arith.Unwrap(o.wrappedOnce)
	used.Gaps.placeTop(bits)
	o.wrappedOnce = arith.Wrap(used)
}

// rootOf takes the table's top, and then one word with the count and the greatest ID.
func (o *Once) rootOf(packed []arith.Value) arith.Value {
	last := len(packed) - 1
	gaps := arith.Unwrap(o.wrappedOnce).Gaps
	return onceTag.Hash(gaps.rootAbove(packed[:last]), packed[last])
}

// Two IDs fill one field element, so a gap needs no hash of its own. An Int is too narrow
// for an ID, which is therefore in parts.
const (
	idParts    = 3
	idPartBits = 42
	idBits     = idParts * idPartBits
)

// An openID is the low bits of an open action's hash, lowest part first.
type openID struct {
	Parts [idParts]Int `bits:"42"`
}

func openIDOf(hash arith.Value) openID {
	// The bits of hash + r add up to the same field element, and would give the action a
	// second ID. Canonical bits rule them out.
	bits := arith.CanonicalBits(hash)
	var id openID
	for i := range id.Parts {
		id.Parts[i] = wrapInt(arith.FromBits(bits[i*idPartBits:][:idPartBits]))
	}
	return id
}

func (id openID) value() arith.Value {
	var sum arith.Value
	for i, part := range id.Parts {
		sum = sum.Add(arith.Shift(part.unwrap().Value(), i*idPartBits))
	}
	return sum
}

func (id openID) known() *big.Int { return id.value().Element().Big() }

// less reports whether id < other. Both are below 2^126, so 2^126 + id − other has at most
// 127 bits, of which the top one is set just if id ≥ other.
func (id openID) less(s Step, other openID) Bool {
	offset := arith.Shift(arith.Const(1).Value(), idBits)
	difference := offset.Add(id.value()).Sub(other.value())
	return wrapBool(s.scope.Bits(difference, idBits+1, "a difference of IDs")[idBits].Not())
}
