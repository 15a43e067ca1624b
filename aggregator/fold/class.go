package fold

import (
	"maps"
	"slices"
	"strconv"
)

// A Class is a size of fold, named by the base-2 logarithm of its constraints to
// within a tenth. Every class is the same circuit with another number of slots, and
// has its own keys.
//
// The coarse classes, 17 to 21, each fill a power of two. The fine ones lie below and
// between those, so that a short chain of proofs pays for little padding.
type Class float64

type size struct {
	slots       int
	constraints int
	isCoarse    bool
}

// Two fine classes cut each gap between coarse ones into three equal ratios.
var sizes = map[Class]size{
	15.5: {slots: 6, constraints: 46_835},
	16:   {slots: 9, constraints: 61_322},
	16.5: {slots: 15, constraints: 90_867},
	17:   {slots: 23, constraints: 129_947, isCoarse: true},
	17.3: {slots: 30, constraints: 165_071},
	17.7: {slots: 38, constraints: 205_122},
	18:   {slots: 49, constraints: 259_145, isCoarse: true},
	18.3: {slots: 63, constraints: 327_742},
	18.7: {slots: 80, constraints: 412_424},
	19:   {slots: 102, constraints: 521_556, isCoarse: true},
	19.3: {slots: 129, constraints: 654_682},
	19.7: {slots: 164, constraints: 828_483},
	20:   {slots: 208, constraints: 1_045_776, isCoarse: true},
	20.3: {slots: 263, constraints: 1_317_579},
	20.7: {slots: 332, constraints: 1_659_091},
	21:   {slots: 420, constraints: 2_094_648, isCoarse: true},
}

// Classes returns every class, narrowest first.
func Classes() []Class {
	return slices.Sorted(maps.Keys(sizes))
}

// CoarseClasses returns the classes 17 to 21, narrowest first.
func CoarseClasses() []Class {
	return slices.DeleteFunc(Classes(), func(c Class) bool { return !c.IsCoarse() })
}

// String returns the class as it is written in a circuit's name, such as "17" or "17.3".
func (c Class) String() string {
	return strconv.FormatFloat(float64(c), 'f', -1, 64)
}

// Slots returns the most proofs that the class folds, or 0 if c is not a class.
func (c Class) Slots() int {
	return sizes[c].slots
}

// Constraints returns the size of the class's circuit, without compiling it.
func (c Class) Constraints() int {
	return sizes[c].constraints
}

// IsCoarse reports whether c is one of the classes 17 to 21. Every release can verify
// those, and a ceremony makes keys for no others.
func (c Class) IsCoarse() bool {
	return sizes[c].isCoarse
}

// Coarse returns the narrowest coarse class that is at least as wide as c.
func (c Class) Coarse() Class {
	for _, coarse := range CoarseClasses() {
		if coarse >= c {
			return coarse
		}
	}
	return c
}
