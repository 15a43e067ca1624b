package bench

import (
	"runtime/metrics"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

const memorySampleInterval = 50 * time.Millisecond

// A memoryWatcher finds the peak of what the Go runtime holds. It takes samples, since the
// system's own high-water mark cannot be reset on every platform.
type memoryWatcher struct {
	stopped chan struct{}
	peak    chan uint64
}

// watchMemory starts a watcher. The caller must stop it.
func watchMemory() *memoryWatcher {
	m := &memoryWatcher{stopped: make(chan struct{}), peak: make(chan uint64)}
	go m.sample()
	return m
}

func (m *memoryWatcher) stop() (peakBytes uint64) {
	close(m.stopped)
	return <-m.peak
}

func (m *memoryWatcher) sample() {
	ticker := time.NewTicker(memorySampleInterval)
	defer ticker.Stop()
	var peak uint64
	for {
		select {
		case <-ticker.C:
			peak = max(peak, heldBytes())
		case <-m.stopped:
			m.peak <- max(peak, heldBytes())
			return
		}
	}
}

// heldBytes returns the memory that the runtime has taken from the system and not given back.
func heldBytes() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	total := samples[0].Value.Uint64()
	released := samples[1].Value.Uint64()
	return total - released
}

// allMemory returns the memory of the container, or else of the machine, or 0 if nothing says how much there is.
func allMemory() uint64 {
	findMemory := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)
	all, err := findMemory()
	if err != nil {
		return 0
	}
	return all
}
