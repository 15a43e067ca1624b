package arith

// A Cursor points at the item of a list that an Int picks. Reading or writing
// through it costs a constraint for each number in the list.
type Cursor[T any] struct {
	list   []T
	picked []Bool // at most one holds
	item   T
}

// Pick returns a cursor at list[index]. If there is no such item, the cursor
// reads as zeros and ignores writes. The list is not empty.
func Pick[T any](list []T, index Int) *Cursor[T] {
	c := &Cursor[T]{list: list, picked: make([]Bool, len(list)), item: list[0]}
	sums := cells(&c.item, "")
	for _, sum := range sums {
		*sum.value = Value{}
		sum.cover(cell{int: new(Int)})
	}
	for i, item := range list {
		c.picked[i] = index.Is(i)
		if c.skips(i) {
			continue
		}
		for j, term := range cells(&item, "") {
			*sums[j].value = sums[j].value.Add(c.picked[i].value.Mul(*term.value))
			sums[j].cover(term)
		}
	}
	return c
}

// skips reports whether item i is known not to be picked, which spares a native
// run the whole list.
func (c *Cursor[T]) skips(i int) bool {
	return c.picked[i].value.circuit == nil && !c.picked[i].Known()
}

// Get returns the item, as it was when picked or last set through c.
func (c *Cursor[T]) Get() T { return c.item }

// Set replaces the item wherever s is enabled.
func (c *Cursor[T]) Set(s Scope, item T) {
	c.item = If(s.enabled, item, c.item)
	replacements := cells(&c.item, "item")
	for _, r := range replacements {
		// Left until the list is packed, this would be a check of every item.
		if r.width > 0 {
			r.narrow(s)
		}
	}
	for i := range c.list {
		if c.skips(i) {
			continue
		}
		// Not enabled, it must not put back an item that has been changed since.
		written := c.picked[i].And(s.enabled)
		for j, target := range cells(&c.list[i], "") {
			*target.value = written.choose(*replacements[j].value, *target.value)
			target.cover(replacements[j])
		}
	}
}
