package fold

// This file works out what a join proves from what its slots prove. A content is the digest of one of
// two things, which have different tags:
//
//   - a run: the digest of a leaf key and that of some spans, as a fold has them;
//   - a list of two or more parts, each of which is a content.
//
// So a content opens in only one way, to a tree of runs. Every slot's lift is verified whatever its
// flags say.

func (b builder) runContent(leafKey, spansDigest variable) variable {
	return b.digest(runTag, []block{{leafKey, spansDigest}})
}

// singleContent returns the content of a fold that has only this span.
func (b builder) singleContent(s singleSpan) variable {
	return b.runContent(s.LeafKey, b.digest(spansTag, []block{{s.From, s.To}}))
}

// assertFused constrains each slot to do exactly one of three things: start a part, fuse with the
// previous slot, or pad.
func (b builder) assertFused(slots []joinSlot, contents []variable) {
	opened := make([]variable, len(slots))
	for i, s := range slots {
		opened[i] = b.singleContent(s.Single)
	}
	b.AssertIsEqual(slots[0].Fuses, 0)
	b.AssertIsEqual(slots[0].Pads, 0)
	for i := 1; i < len(slots); i++ {
		s := slots[i]
		previous := slots[i-1]
		b.AssertIsBoolean(s.Fuses)
		b.AssertIsBoolean(s.Pads)
		b.AssertIsBoolean(b.startsPart(s))
		// Only padding may follow padding.
		b.assertEqualIf(previous.Pads, s.Pads, 1)

		// Two slots fuse only if each proves a single span, under one key, and those spans meet.
		b.assertEqualIf(s.Fuses, opened[i-1], contents[i-1])
		b.assertEqualIf(s.Fuses, opened[i], contents[i])
		b.assertEqualIf(s.Fuses, s.Single.LeafKey, previous.Single.LeafKey)
		b.assertEqualIf(s.Fuses, s.Single.From, previous.Single.To)
	}
}

func (b builder) startsPart(s joinSlot) variable { return b.Sub(1, s.Fuses, s.Pads) }

// joinedContent returns the content of the one part that the slots form, or else that of the list of
// their parts. It does not depend on how many slots each part takes.
func (b builder) joinedContent(slots []joinSlot, contents []variable) variable {
	var count variable = 0
	for _, s := range slots {
		count = b.Add(count, b.startsPart(s))
	}
	h := b.compress(0, header(partsTag, count))

	// A part is hashed when the next one starts. The last has no successor.
	part := contents[0]
	from := slots[0].Single.From
	for i := 1; i < len(slots); i++ {
		s := slots[i]
		starts := b.startsPart(s)
		h = b.choose(starts, b.compress(h, block{part, 0}), h)
		part = b.choose(starts, contents[i], part)
		from = b.choose(starts, s.Single.From, from)
		part = b.choose(s.Fuses, b.singleContent(singleSpan{s.Single.LeafKey, from, s.Single.To}), part)
	}
	list := b.compress(h, block{part, 0})
	return b.choose(b.IsZero(b.Sub(count, 1)), part, list)
}
