package solver

import (
	"math"
	"slices"

	"github.com/consensys/gnark/constraint"
)

// A task is some steps that one thread takes in order. The tasks of a plan are in an order
// in which each comes after all that it waits for.
type task struct {
	steps []step
	// waitsFor counts the tasks whose wires it reads, and readers lists those that read its own.
	waitsFor int32
	readers  []int32
	// remaining estimates the time from its start to the end of its longest chain of readers.
	remaining int
}

// Rough times, where 1 is the time to add one term to a sum.
const (
	stepTime     = 3
	divisionTime = 100
	integerTime  = 8 // for each input and output of a hint

	// slack is the longest that a step may wait, or make others wait, for the sake of sharing a task.
	slack = 500
	// maxTaskTime cuts up a long chain, so that its readers can start before it ends.
	maxTaskTime = 8000
)

// A draft is a task that may still gain steps. Its times are those that it would have
// with a thread to itself.
type draft struct {
	steps       []step
	sources     []int32 // the tasks whose wires it reads
	start, time int
	// These are the latest drafts to read its wires. They keep it from being listed twice
	// among one draft's sources.
	lastSolvingReader, lastCheckingReader *draft
}

func (d *draft) finish() int { return d.start + d.time }

// A planner goes through the instructions in the order they were written. That keeps a
// chain of them in one task, and its wires in one cache.
type planner struct {
	sys *constraint.System
	// drafts are the tasks that set wires, and checking are those that only check constraints.
	// Nothing waits for those, so they are kept apart, to fill time when threads would be idle.
	// The last of each list is open to more steps.
	drafts, checking []*draft
	// setBy has the number of the draft that sets each wire.
	setBy []int32
	// sources are those of the instruction that is being planned.
	sources []int32
}

// What setBy has for a wire that no draft sets.
const (
	unset int32 = -1
	input int32 = -2
)

// plan cuts a circuit into tasks, or fails with [ErrUnsupported].
func plan(sys *constraint.System) ([]task, error) {
	p := &planner{sys: sys, drafts: []*draft{{}}, checking: []*draft{{}}}
	p.setBy = slices.Repeat([]int32{input}, countInputs(sys))
	p.setBy = append(p.setBy, slices.Repeat([]int32{unset}, sys.NbInternalVariables)...)
	for i, instruction := range sys.Instructions {
		p.sources = p.sources[:0]
		isUnderstood := false
		switch sys.Blueprints[instruction.BlueprintID].(type) {
		case *constraint.BlueprintGenericR1C:
			isUnderstood = p.addConstraint(uint32(i))
		case *constraint.BlueprintGenericHint:
			isUnderstood = p.addHint(uint32(i))
		}
		if !isUnderstood {
			return nil, ErrUnsupported
		}
	}
	if slices.Contains(p.setBy, unset) {
		return nil, ErrUnsupported
	}
	return link(append(p.drafts, p.checking...)), nil
}

// read notes the sources of a sum's wires. It returns how many are unset, and the last of those.
func (p *planner) read(s sum) (unknowns, term int) {
	for i := range s.terms() {
		t := s.term(i)
		if t.IsConstant() {
			continue
		}
		switch source := p.setBy[t.VID]; {
		case source == unset:
			unknowns++
			term = i
		case source != input && (len(p.sources) == 0 || p.sources[len(p.sources)-1] != source):
			p.sources = append(p.sources, source)
		}
	}
	return unknowns, term
}

// addConstraint plans a constraint, which can be solved for at most one wire.
func (p *planner) addConstraint(instruction uint32) (isUnderstood bool) {
	s := step{instruction: instruction}
	time := stepTime
	unknowns := 0
	sides := sidesOf(calldataOf(p.sys, instruction))
	for side, terms := range sides {
		time += terms.terms()
		if count, term := p.read(terms); count > 0 {
			unknowns += count
			s.kind = solves
			s.side = uint8(side)
			s.term = uint32(term)
		}
	}
	if s.kind == checks {
		if p.checking[len(p.checking)-1].time > maxTaskTime {
			p.checking = append(p.checking, new(draft))
		}
		p.extend(p.checking[len(p.checking)-1], s, time)
		return true
	}
	if s.side != output {
		time += divisionTime
	}
	unknown := sides[s.side].term(int(s.term))
	p.setBy[unknown.VID] = p.place(s, time)
	return unknowns == 1 && unknown.CID != constraint.CoeffIdZero
}

// addHint plans a hint, whose inputs must all be set by earlier instructions.
func (p *planner) addHint(instruction uint32) (isUnderstood bool) {
	h := hint(calldataOf(p.sys, instruction))
	first, end := h.outputs()
	time := stepTime + integerTime*(h.inputCount()+int(end-first))
	for _, terms := range h.inputs() {
		time += terms.terms()
		if unknowns, _ := p.read(terms); unknowns > 0 {
			return false
		}
	}
	number := p.place(step{instruction: instruction, kind: hints}, time)
	for wire := first; wire < end; wire++ {
		p.setBy[wire] = number
	}
	return true
}

// place adds a step that sets wires to the open draft, or to a new one if that would hold
// up either of them. It returns the draft's number.
func (p *planner) place(s step, time int) int32 {
	number := int32(len(p.drafts) - 1)
	open := p.drafts[number]
	// ready is when all the step's sources have finished, and others leaves out the open draft.
	ready := 0
	others := 0
	for _, source := range p.sources {
		ready = max(ready, p.drafts[source].finish())
		if source != number {
			others = max(others, p.drafts[source].finish())
		}
	}
	stepWouldWait := open.finish() > ready+slack
	draftWouldWait := others > open.start+slack
	if stepWouldWait || draftWouldWait || open.time > maxTaskTime {
		open = new(draft)
		p.drafts = append(p.drafts, open)
		number++
		others = ready
	}
	open.start = max(open.start, others)
	p.extend(open, s, time)
	return number
}

// extend appends a step to a draft, along with the step's sources.
func (p *planner) extend(d *draft, s step, time int) {
	if s.kind != hints {
		s.repeats = p.findRepeats(d.steps, s)
	}
	d.steps = append(d.steps, s)
	d.time += time
	for _, source := range p.sources {
		reader := &p.drafts[source].lastSolvingReader
		if s.kind == checks {
			reader = &p.drafts[source].lastCheckingReader
		}
		if *reader != d {
			*reader = d
			d.sources = append(d.sources, source)
		}
	}
}

const (
	// A sum with fewer terms than minRepeatTerms is too quick to be worth looking for.
	minRepeatTerms = 3
	// lookBack is how many steps are searched. A hash's power takes no more constraints than that.
	lookBack = 5
)

// findRepeats looks for a constraint's long sums in the few steps before it, and on its own left.
func (p *planner) findRepeats(before []step, s step) (repeats [2]reference) {
	row := p.sys.Instructions[s.instruction].ConstraintOffset
	sides := sidesOf(calldataOf(p.sys, s.instruction))
	if max(sides[left].terms(), sides[right].terms()) < minRepeatTerms {
		return repeats
	}
	if slices.Equal(sides[left], sides[right]) {
		repeats[right] = reference{isSet: true, side: left}
	}
	for _, earlier := range before[max(0, len(before)-lookBack):] {
		back := row - p.sys.Instructions[earlier.instruction].ConstraintOffset
		if earlier.kind == hints || back > math.MaxUint8 {
			continue
		}
		earlierSides := sidesOf(calldataOf(p.sys, earlier.instruction))
		for side := range repeats {
			isSame := func(other sum) bool { return slices.Equal(other, sides[side]) }
			if found := slices.IndexFunc(earlierSides[:output], isSame); found >= 0 {
				repeats[side] = reference{isSet: true, back: uint8(back), side: uint8(found)}
			}
		}
	}
	return repeats
}

// link turns drafts into tasks that know their readers.
func link(drafts []*draft) []task {
	tasks := make([]task, len(drafts))
	for i, d := range slices.Backward(drafts) {
		t := &tasks[i]
		t.steps = d.steps
		t.remaining += d.time
		for _, source := range d.sources {
			if int(source) != i {
				t.waitsFor++
				tasks[source].readers = append(tasks[source].readers, int32(i))
				tasks[source].remaining = max(tasks[source].remaining, t.remaining)
			}
		}
	}
	return tasks
}
