package fold

import (
	"fmt"
	"slices"
	"testing"
)

func openedAs(lifted Lifted, from, to int64) Lifted {
	lifted.LeafKey = leafKey
	lifted.Span = span(from, to)
	return lifted
}

// Every lift in these joins is good, and the content is made to match. Only their fusing is at fault.
func TestBrokenFusing(t *testing.T) {
	k := ourKeys()
	ofOtherGame := func(from, to int64) Lifted { return k.liftFold(foldKey(), otherLeafKey, span(from, to)) }
	withGap := k.liftFold(foldKey(), leafKey, span(2, 3), span(5, 6))
	tree := k.liftJoin(k, parts(run(span(2, 3)), run(span(5, 6))))
	for name, lifts := range map[string][]Lifted{
		"gap":                        {ourFold(1, 2), ourFold(3, 4)},
		"gap between joins":          {ourJoin(1, 2), ourJoin(3, 4)},
		"gap before the last slot":   {ourFold(1, 2), ourFold(2, 3), ourFold(3, 4), ourFold(5, 6)},
		"swap":                       {ourFold(1, 2), ourFold(3, 4), ourFold(2, 3), ourFold(4, 5)},
		"swap of two":                {ourFold(2, 3), ourFold(1, 2)},
		"repeat":                     {ourFold(1, 2), ourFold(2, 3), ourFold(2, 3), ourFold(3, 4)},
		"another leaf key first":     {ofOtherGame(1, 2), ourFold(2, 3)},
		"another leaf key between":   {ourFold(1, 2), ofOtherGame(2, 3), ourFold(3, 4)},
		"false leaf key first":       {openedAs(ofOtherGame(1, 2), 1, 2), ourFold(2, 3)},
		"false leaf key last":        {ourFold(1, 2), openedAs(ofOtherGame(2, 3), 2, 3)},
		"start stretched":            {openedAs(ourFold(1, 2), 0, 2), ourFold(2, 3)},
		"end stretched":              {ourFold(1, 2), openedAs(ourFold(2, 3), 2, 9)},
		"a join's end stretched":     {ourFold(1, 2), openedAs(ourJoin(2, 3), 2, 9)},
		"gap closed from before":     {openedAs(ourFold(1, 2), 1, 3), ourFold(3, 4)},
		"gap closed from after":      {ourFold(1, 2), openedAs(ourFold(3, 4), 2, 4)},
		"a fold of two spans first":  {withGap, ourFold(6, 7)},
		"a fold of two spans last":   {ourFold(1, 2), withGap},
		"one span of a fold's two":   {ourFold(1, 2), openedAs(withGap, 2, 3)},
		"a join of two parts as one": {ourFold(1, 2), openedAs(tree, 2, 6)},
	} {
		t.Run(name, func(t *testing.T) {
			for i := 1; i < len(lifts); i++ {
				lifts[i].Fuses = true
			}
			wantRefused(t, solveJoin(k.join(run(), lifts...).withMatchingInputs()))
		})
	}
}

// With one state throughout, any two slots could fuse, and only the flags are in question.
func TestBrokenFlagsOfAJoin(t *testing.T) {
	type flags struct{ fuses, pads int }
	starts := flags{}
	fuses := flags{fuses: 1}
	pads := flags{pads: 1}
	lifts := slices.Repeat([]Lifted{ourFold(5, 5)}, narrow)
	for name, slots := range map[string][narrow]flags{
		"the first slot fuses":  {fuses, starts, starts, starts},
		"padding first":         {pads, starts, starts, starts},
		"padding throughout":    {pads, pads, pads, pads},
		"padding in the middle": {starts, pads, starts, starts},
		"fusing with padding":   {starts, starts, pads, fuses},
		"padding that fuses":    {starts, starts, starts, {fuses: 1, pads: 1}},
		"padding twice over":    {starts, starts, starts, {fuses: -1, pads: 2}},
	} {
		t.Run(name, func(t *testing.T) {
			c := ourKeys().join(run(), lifts...)
			for i, s := range slots {
				c.Slots[i].Fuses = s.fuses
				c.Slots[i].Pads = s.pads
			}
			wantRefused(t, solveJoin(c.withMatchingInputs()))
		})
	}
}

func TestEveryCombinationOfAJoinsFlags(t *testing.T) {
	const slots = 3
	fused := newGadget(2*slots, func(b builder, in []variable) []variable {
		same := singleSpan{LeafKey: 1, From: 7, To: 7}
		var all []joinSlot
		for flags := range slices.Chunk(in, 2) {
			all = append(all, joinSlot{Single: same, Fuses: flags[0], Pads: flags[1]})
		}
		b.assertFused(all, slices.Repeat([]variable{b.singleContent(same)}, slots))
		return nil
	})
	const starts, fuses, pads = "00", "10", "01"
	allowed := []string{
		starts + starts + starts, starts + starts + fuses, starts + starts + pads,
		starts + fuses + starts, starts + fuses + fuses, starts + fuses + pads,
		starts + pads + pads,
	}
	wantOnlyTheseFlags(t, 2*slots, allowed, func(flags []variable) error { return fused.check(flags) })
}

func TestOnlyTheJoinedPartsCanBeClaimed(t *testing.T) {
	lifts := []Lifted{ourFold(1, 2), fusing(ourFold(2, 3)), ourJoin(4, 5), ourFold(7, 8)}
	a := run(span(1, 3))
	b := run(span(4, 5))
	c := run(span(7, 8))
	wantAccepted(t, solveJoin(ourKeys().join(parts(a, b, c), lifts...)))
	for name, content := range map[string]Content{
		"first dropped":      parts(b, c),
		"middle dropped":     parts(a, c),
		"last dropped":       parts(a, b),
		"only the first":     a,
		"only the last":      c,
		"repeated":           parts(a, b, c, c),
		"reordered":          parts(b, a, c),
		"nested":             parts(a, parts(b, c)),
		"fused throughout":   run(span(1, 8)),
		"not fused":          parts(run(span(1, 2)), run(span(2, 3)), b, c),
		"cut short":          parts(run(span(1, 2)), b, c),
		"late start":         parts(run(span(2, 3)), b, c),
		"as a run of spans":  run(span(1, 3), span(4, 5), span(7, 8)),
		"under another leaf": parts(a, b, RunContent(otherLeafKey, []Span{span(7, 8)})),
	} {
		t.Run(name, func(t *testing.T) { wantRefused(t, solveJoin(ourKeys().join(content, lifts...))) })
	}

	t.Run("padding as a part", func(t *testing.T) {
		wantRefused(t, solveJoin(ourKeys().join(parts(c, c), ourFold(7, 8))))
	})
	t.Run("one part as a list", func(t *testing.T) {
		wantRefused(t, solveJoin(ourKeys().join(parts(c), ourFold(7, 8))))
	})
}

// Nothing constrains the opening of a slot that does not fuse, so it must not reach the content.
func TestUnusedOpeningsChangeNothing(t *testing.T) {
	for slot := range narrow {
		t.Run(fmt.Sprint("slot ", slot), func(t *testing.T) {
			c := unfusedFolds()
			c.Slots[slot].Single = singleSpan{LeafKey: 11, From: 12, To: 13}
			wantAccepted(t, solveJoin(c))
		})
	}
}

func TestTagsDiffer(t *testing.T) {
	tags := []tag{keyTag, spansTag, challengeTag, joinKeysTag, runTag, partsTag, joinChallengeTag}
	slices.Sort(tags)
	if distinct := slices.Compact(slices.Clone(tags)); len(distinct) != len(tags) {
		t.Errorf("two of %v are the same", tags)
	}
}
