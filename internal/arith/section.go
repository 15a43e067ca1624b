package arith

import "slices"

// A Section is a named part of a circuit.
type Section struct {
	Name        string `json:"name"`
	Constraints int    `json:"constraints"`
}

// Section counts the constraints that follow under a name, which may recur.
func (s Scope) Section(name string) {
	if c := s.circuit; c != nil {
		c.counter.endSection(c.Constraints())
		c.counter.current = name
	}
}

// A sectionCounter shares out a circuit's constraints among its sections.
type sectionCounter struct {
	sections []Section
	current  string
	counted  int
}

// endSection gives the current section each of the total that is not yet counted.
func (c *sectionCounter) endSection(total int) {
	if total == c.counted {
		return
	}
	i := slices.IndexFunc(c.sections, func(s Section) bool { return s.Name == c.current })
	if i < 0 {
		i = len(c.sections)
		c.sections = append(c.sections, Section{Name: c.current})
	}
	c.sections[i].Constraints += total - c.counted
	c.counted = total
}
