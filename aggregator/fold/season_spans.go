package fold

// This file finds the spans that a season's matches rest on, inside folds and joins.
//
// A digest of spans is a chain of hashes, with one link for each span. The circuit reads it backwards: to show the
// last span and the hash before it proves that span at once, and leaves a shorter chain to read on from. So a fold
// of hundreds of spans can be read over several season proofs, or only in part, and nothing is ever left owing.

// A source is the lift of a fold or a join, and one run of spans in it.
type source struct {
	Lift liftSlot
	// At most one of these is 1. With neither, the source only fills the circuit.
	IsFold, IsJoin variable
	// FoldKeys is a join's list.
	FoldKeys keyList

	// LeafKey and Spans are the digests that make up the run.
	LeafKey, Spans variable
	// Path has the parts of each node above the run in a join's tree, from the lowest up. Zeros fill the rest.
	Path [MaxJoinDepth][JoinSlots]variable
}

// provedSpans returns a digest of spans that are proved under the season's keys, or 0 for a source that is not used.
func (b builder) provedSpans(keys seasonDigests, s source) variable {
	isUsed := b.Add(s.IsFold, s.IsJoin)
	b.AssertIsBoolean(s.IsFold)
	b.AssertIsBoolean(s.IsJoin)
	b.AssertIsBoolean(isUsed)

	// These are the checks that a join makes of its own slots. The zeros that end a list match nothing, since a
	// key's digest is the output of a hash.
	first, second := s.Lift.inputs(b)
	b.AssertProduct(b.zeroIfListed(s.Lift.Key, keys.lists.Folds[:]), s.IsFold, 0)
	b.assertEqualIf(s.IsJoin, s.Lift.Key, keys.join)
	b.assertEqualIf(s.IsJoin, first, b.digest(joinKeysTag, keyBlocks(keys.lift, keys.join, s.FoldKeys)))
	b.assertAllListed(s.FoldKeys[:], keys.lists.Folds[:])

	// A fold takes leaves under any key. Without this, they could be of a circuit that has no rules.
	b.AssertProduct(b.zeroIfListed(s.LeafKey, keys.lists.Leaves[:]), isUsed, 0)

	content := b.runContent(s.LeafKey, s.Spans)
	for _, parts := range s.Path {
		content = b.contentAbove(content, parts)
	}
	b.assertEqualIf(isUsed, content, b.choose(s.IsJoin, second, b.runContent(first, second)))
	return b.Mul(isUsed, s.Spans)
}

// contentAbove returns the content of a node that has the parts which are not 0, and asserts that child is among
// them. If all are 0 there is no node, and it returns child.
func (b builder) contentAbove(child variable, parts [JoinSlots]variable) variable {
	isPart := make([]variable, len(parts))
	for i, part := range parts {
		isPart[i] = b.Sub(1, b.IsZero(part))
	}
	count := b.total(isPart)
	h := b.compress(0, header(partsTag, count))
	for i, part := range parts {
		h = b.choose(isPart[i], b.compress(h, block{part, 0}), h)
	}
	b.AssertProduct(b.zeroIfListed(child, parts[:]), count, 0)
	return b.choose(b.IsZero(count), child, h)
}

// A cursor is what has been read so far. Each of its two parts is either proved or zero.
type cursor struct {
	// Unread is the hash before the span that was read last.
	Unread variable
	// From and To are the ends of the latest spans that link up.
	From, To variable
}

func emptyCursor() cursor { return cursor{Unread: 0, From: 0, To: 0} }

// A reading opens one link of a chain, if Reads is 1.
type reading struct {
	Reads    variable
	Earlier  variable // the hash before the link
	From, To variable
}

// read returns the cursor after a reading. The link must end a digest that is proved, or else be the one before
// the link that was read last.
func (b builder) read(at cursor, proved []variable, r reading) cursor {
	b.AssertIsBoolean(r.Reads)
	// A hash is not 0, so an unused source and an empty cursor match nothing.
	link := b.compress(r.Earlier, block{r.From, r.To})
	b.AssertProduct(b.zeroIfListed(link, append([]variable{at.Unread}, proved...)), r.Reads, 0)

	// The chain's header is its only link that follows 0, and is no span.
	b.AssertProduct(b.IsZero(r.Earlier), r.Reads, 0)

	// A span that ends where the last one starts makes one span with it, so a match may lie in several folds.
	leadsOn := b.IsZero(b.Sub(r.To, at.From))
	next := cursor{Unread: r.Earlier, From: r.From, To: b.choose(leadsOn, at.To, r.To)}
	return b.chooseCursor(r.Reads, next, at)
}

func (b builder) chooseCursor(bit variable, x, y cursor) cursor {
	return cursor{
		Unread: b.choose(bit, x.Unread, y.Unread),
		From:   b.choose(bit, x.From, y.From),
		To:     b.choose(bit, x.To, y.To),
	}
}
