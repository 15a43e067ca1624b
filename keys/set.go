package keys

import (
	"fmt"
	"regexp"
	"slices"
	"time"
)

// Local is the name of the set that makes its own keys on first use.
const Local = "local"

// A set's name has no capitals, since it is a file name and some systems ignore case.
var setName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,63}$`)

// Options say how a set makes keys and proves. The zero value is ready to use.
type Options struct {
	// Make lets a set with another name than [Local] make missing keys too. No set
	// that has imported keys makes any.
	Make bool
	// OnSetup, if set, is called before a circuit's keys are made, which takes
	// from under a second to minutes.
	OnSetup func(circuit string)
	// OnWait, if set, is called before waiting for another setup or import.
	OnWait func()
	// OnLoad, if set, is told how long it took to load keys that existed, or their tables.
	OnLoad func(circuit string, took time.Duration)
	// Threads is the most goroutines that a setup keeps busy; zero means GOMAXPROCS.
	Threads int
	// Kernel is one of [Kernels], for setups and proofs. If it is empty, the environment
	// variable TURNFOLD_KERNEL names one, or else the fastest is used.
	Kernel string
	// ForGnark makes new proving keys in the form that gnark's own prover can use too.
	// They are larger, and slower to prove with.
	ForGnark bool
}

// reportLoad tells OnLoad of a load that has just ended.
func (o Options) reportLoad(circuit string, started time.Time) {
	if o.OnLoad != nil {
		o.OnLoad(circuit, time.Since(started))
	}
}

// A Set is a named list of circuits and their keys. Entries are only ever added.
// It is safe for concurrent use, and sees what other processes add.
type Set struct {
	name     string
	store    *store
	opts     Options
	verifier *Verifier
}

// Open returns the named set of a home, and keeps keys in its "keys" folder. It
// touches no file: a set comes into being with its first keys.
func Open(home, name string, opts Options) (*Set, error) {
	if !setName.MatchString(name) {
		return nil, fmt.Errorf("%w for a key set: %.70q; "+
			"use up to 64 lower-case letters, digits, dots, dashes and underscores", ErrName, name)
	}
	s := &Set{name: name, store: storeIn(home), opts: opts}
	s.verifier = &Verifier{load: s.loadVerifyingKey, store: s.store}
	return s, nil
}

// Names lists the sets of a home that have keys.
func Names(home string) ([]string, error) {
	found, err := storeIn(home).dir.Sets()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, name := range found {
		if setName.MatchString(name) {
			names = append(names, name)
		}
	}
	return names, nil
}

// Name returns the name that the set was opened with.
func (s *Set) Name() string { return s.name }

// Verifier returns the set's verifying keys. It never makes any.
func (s *Set) Verifier() *Verifier { return s.verifier }

// CanProve reports whether the set has the circuit's proving key or would make it.
func (s *Set) CanProve(circuit string) (bool, error) {
	m, err := s.manifest()
	if err != nil {
		return false, err
	}
	if e, found := m.find(circuit); found {
		return s.store.hasProvingKey(e), nil
	}
	return s.makesKeys(m), nil
}

// manifest reads the set's manifest afresh, since another process may have added to it.
func (s *Set) manifest() (*manifest, error) { return s.store.readManifest(s.name) }

func (s *Set) manifestPath() string { return s.store.dir.ManifestPath(s.name) }

func (s *Set) makesKeys(m *manifest) bool { return !m.Imported && (s.name == Local || s.opts.Make) }

func (s *Set) errEmpty() error { return fmt.Errorf("%w: key set %q has none", ErrMissing, s.name) }

func (s *Set) errNoEntry(m *manifest, circuit string) error {
	if mergeCircuitName.MatchString(circuit) && slices.ContainsFunc(m.Keys, Entry.isFromCeremony) {
		const needsCeremony = "%w: key set %q has none for %.128q, and only a second ceremony can add them"
		return fmt.Errorf(needsCeremony, ErrMissing, s.name, circuit)
	}
	return fmt.Errorf("%w: key set %q has none for %.128q", ErrMissing, s.name, circuit)
}

// entry fails with [ErrMissing] if the set has no keys for the circuit.
func (s *Set) entry(circuit string) (Entry, error) {
	m, err := s.manifest()
	if err != nil {
		return Entry{}, err
	}
	e, found := m.find(circuit)
	if !found {
		return Entry{}, s.errNoEntry(m, circuit)
	}
	return e, nil
}

func (s *Set) loadVerifyingKey(circuit string) (*VerifyingKey, error) {
	e, err := s.entry(circuit)
	if err != nil {
		return nil, err
	}
	data, err := s.store.readVerifyingKey(e)
	if err != nil {
		return nil, err
	}
	key, err := decodeVerifyingKey(e, data)
	if err != nil {
		// The key file matched its digest, so the fault is in the manifest's entry.
		return nil, damaged(s.manifestPath(), err.Error())
	}
	return key, nil
}
