package arith

// A Cursor points at the item of a list that an Int picks. Reading or writing
// through it costs a constraint for each number in the list.
type Cursor[T any] struct {
	list   []T
	picked []Bool // for each item, whether the index is its place
	item   T
}

// Pick returns a cursor at list[index]. If there is no such item, the cursor
// reads as zeros and ignores writes. The list is not empty.
//
// The item is the sum of picked[i]·list[i]. An index equals at most one place, so
// at most one term is not zero, and the sum stays within the bounds of the items and 0.
func Pick[T any](list []T, index Int) *Cursor[T] {
	c := &Cursor[T]{list: list, picked: make([]Bool, len(list)), item: list[0]}
	var zero Int
	sums := cells(&c.item, "")
	for _, sum := range sums {
		*sum.value = zero.value
		sum.widenBounds(&zero)
	}
	for i, item := range list {
		c.picked[i] = index.Is(i)
		if c.skips(i) {
			continue
		}
		for j, number := range cells(&item, "") {
			term := c.picked[i].value.Mul(*number.value)
			*sums[j].value = sums[j].value.Add(term)
			sums[j].widenBounds(number.integer)
		}
	}
	return c
}

// skips reports whether item i is known not to be picked, so that a native run need
// not go through the whole list.
func (c *Cursor[T]) skips(i int) bool { return c.picked[i].IsKnownFalse() }

// Get returns the item, as it was when picked or last set through c.
func (c *Cursor[T]) Get() T { return c.item }

// Set replaces the item wherever s is enabled.
func (c *Cursor[T]) Set(s Scope, item T) {
	c.item = If(s.enabled, item, c.item)
	replacements := cells(&c.item, "item")
	for _, r := range replacements {
		// Left until the list is packed, this would be a check of every item.
		if r.width > 0 {
			r.requireFit(s)
		}
	}
	for i := range c.list {
		if c.skips(i) {
			continue
		}
		// Where s is not enabled, c.item is the item as this cursor last saw it. The
		// list may have changed since, so that must not be written back.
		written := c.picked[i].And(s.enabled)
		for j, target := range cells(&c.list[i], "") {
			*target.value = written.choose(*replacements[j].value, *target.value)
			target.widenBounds(replacements[j].integer)
		}
	}
}
