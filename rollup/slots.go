package rollup

import (
	"fmt"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/keys"
)

// This file lays a round out in the slots of the season circuit, which reads each proof's spans from the last.

// An evidence is a verified proof, and the matches to take from it by their spans.
type evidence struct {
	proof *aggregator.Proof
	taken map[fold.Span]aggregator.MatchClaim
}

// A layout is a round's slots, before any of them has a proof.
type layout struct {
	draft *draft
	slots []fold.Slot
	// steps are those of the slots, in order. They match the draft's.
	steps []*fold.Step
	// toLift are the folds and joins that the slots read.
	toLift []unlifted
}

// An unlifted is a fold or a join, with its sources, which await its lift.
type unlifted struct {
	aggregator.Child
	sources []*fold.Source
}

func (s *Season) layOut(own *keys.Verifier, c *choice, proofs []evidence) (*layout, error) {
	l := &layout{draft: s.newDraft()}
	for _, player := range c.players {
		if err := l.draft.admit(player); err != nil {
			return nil, err
		}
		l.addStep(fold.Slot{})
	}
	if err := l.addAmendments(c.before); err != nil {
		return nil, err
	}
	for _, e := range proofs {
		if err := l.addMatches(own, e); err != nil {
			return nil, err
		}
	}
	if err := l.addAmendments(c.after); err != nil {
		return nil, err
	}
	if len(l.steps) != c.Steps {
		return nil, fmt.Errorf("rollup: the proofs have the spans of %d of %d steps", len(l.steps), c.Steps)
	}
	return l, nil
}

func (l *layout) addAmendments(amendments []Amendment) error {
	for _, a := range amendments {
		if err := l.draft.amend(a); err != nil {
			return err
		}
		l.addStep(fold.Slot{})
	}
	return nil
}

// addStep adds a slot that applies the draft's latest step.
func (l *layout) addStep(slot fold.Slot) {
	made := l.draft.steps[len(l.steps)]
	slot.Step = &fold.Step{
		Before: fr.Element(made.inputs.Before.Element()),
		After:  fr.Element(made.inputs.After.Element()),
		Match:  made.span(),
	}
	l.steps = append(l.steps, slot.Step)
	l.slots = append(l.slots, slot)
}

// addMatches adds the slots that read a proof's spans, and take in each match as its first span is read.
func (l *layout) addMatches(own *keys.Verifier, e evidence) error {
	parts := make([]unlifted, len(e.proof.Statements))
	var sources []*fold.Source
	for i, statement := range e.proof.Statements {
		runs, err := statement.Sources(own)
		if err != nil {
			return err
		}
		parts[i] = unlifted{Child: aggregator.Child{Statement: statement, Proof: e.proof.Proofs[i]}, sources: runs}
		sources = append(sources, runs...)
	}

	isRead := map[*fold.Source]bool{}
	for _, r := range neededReadings(sources, e.taken) {
		isRead[r.Source] = true
		if r.match == nil {
			l.slots = append(l.slots, r.Slot)
			continue
		}
		if err := l.draft.take(*r.match); err != nil {
			return err
		}
		l.addStep(r.Slot)
	}
	for _, part := range parts {
		if slices.ContainsFunc(part.sources, func(s *fold.Source) bool { return isRead[s] }) {
			l.toLift = append(l.toLift, part)
		}
	}
	return nil
}

// A reading is a slot that reads a span, and the match that is to be taken in there, if any.
type reading struct {
	fold.Slot
	match *aggregator.MatchClaim
}

// neededReadings reads each source from its last span, and only as far as a match that is taken needs.
func neededReadings(sources []*fold.Source, taken map[fold.Span]aggregator.MatchClaim) []reading {
	var all []reading
	lowestNeeded := map[*fold.Source]int{}
	var linked fold.Span // the latest spans that link up
	linkedSince := 0     // the index of the first reading of those
	for _, source := range slices.Backward(sources) {
		for i, span := range slices.Backward(source.Spans) {
			if span.To != linked.From {
				linked.To = span.To
				linkedSince = len(all)
			}
			linked.From = span.From
			all = append(all, reading{Slot: fold.Slot{Source: source, Span: i}})

			match, isTaken := taken[linked]
			if !isTaken {
				continue
			}
			all[len(all)-1].match = &match
			for _, r := range all[linkedSince:] {
				lowestNeeded[r.Source] = r.Span
			}
		}
	}
	return slices.DeleteFunc(all, func(r reading) bool {
		lowest, isNeeded := lowestNeeded[r.Source]
		return !isNeeded || r.Span < lowest
	})
}
