package player

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

// A MemoryJournal is a [Journal] that lasts only as long as its process. It suits tests,
// and bots whose signing keys end with the process too. The zero value is empty and ready.
type MemoryJournal struct {
	mu      sync.Mutex
	entries map[string][]byte
	// locks has a channel for each lock that is held, which is closed to release it.
	locks map[string]chan struct{}
}

// Lock implements [Journal]. Each name has a lock of its own.
func (j *MemoryJournal) Lock(ctx context.Context, name string) (unlock func() error, err error) {
	for {
		released, taken := j.tryLock(name)
		if taken {
			return func() error { return j.unlock(name) }, nil
		}
		select {
		case <-released:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// tryLock takes a lock, or else returns the channel that its holder will close.
func (j *MemoryJournal) tryLock(name string) (released <-chan struct{}, taken bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if held, ok := j.locks[name]; ok {
		return held, false
	}
	if j.locks == nil {
		j.locks = map[string]chan struct{}{}
	}
	j.locks[name] = make(chan struct{})
	return nil, true
}

func (j *MemoryJournal) unlock(name string) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	close(j.locks[name])
	delete(j.locks, name)
	return nil
}

// Open implements [Journal].
func (j *MemoryJournal) Open(_ context.Context, name string) (io.ReadCloser, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	data, ok := j.entries[name]
	if !ok {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return io.NopCloser(bytes.NewReader(data)), nil
}

// Write implements [Journal].
func (j *MemoryJournal) Write(_ context.Context, name string, data []byte) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.entries == nil {
		j.entries = map[string][]byte{}
	}
	j.entries[name] = bytes.Clone(data)
	return nil
}

// Delete implements [Journal].
func (j *MemoryJournal) Delete(_ context.Context, name string) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	delete(j.entries, name)
	return nil
}

// List implements [Journal].
func (j *MemoryJournal) List(_ context.Context, folder string) ([]string, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	var names []string
	for name := range j.entries {
		if folder == "." || strings.HasPrefix(name, folder+"/") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, nil
}

// Describe implements [Journal].
func (j *MemoryJournal) Describe(name string) string { return name }
