package arith

import "slices"

// A Section is a named part of a circuit.
type Section struct {
	Name        string `json:"name"`
	Constraints int    `json:"constraints"`
}

// Section counts the constraints that follow under a name, which may recur.
func (s Scope) Section(name string) {
	if s.circuit != nil {
		s.circuit.census.enter(name)
	}
}

type census struct {
	total    func() int
	sections []Section
	current  string
	counted  int
}

func (c *census) enter(name string) {
	if added := c.total() - c.counted; added > 0 {
		i := slices.IndexFunc(c.sections, func(s Section) bool { return s.Name == c.current })
		if i < 0 {
			i = len(c.sections)
			c.sections = append(c.sections, Section{Name: c.current})
		}
		c.sections[i].Constraints += added
		c.counted += added
	}
	c.current = name
}

func (c *census) close() []Section {
	c.enter("")
	return c.sections
}
