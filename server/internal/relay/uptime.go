package relay

import (
	"sync"
	"time"
)

// maxStride is the most that uptime moves between two ticks. A longer gap means that the process or its machine
// stood still, and so could hear no player.
const maxStride = time.Second

// An uptime is how long a store's servers have been able to take actions, in all. Clocks are kept by it, and so stop
// whenever it does. The zero value stands still.
type uptime struct {
	mu    sync.Mutex
	total time.Duration
	// ticked is when total was right, and is zero while it stands still.
	ticked time.Time
}

func (u *uptime) now() time.Duration {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.atLocked(time.Now())
}

func (u *uptime) atLocked(moment time.Time) time.Duration {
	if u.ticked.IsZero() {
		return u.total
	}
	return u.total + min(moment.Sub(u.ticked), maxStride)
}

// tick brings the total up to a moment, and says whether it runs on from there.
func (u *uptime) tick(moment time.Time, runs bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.total = u.atLocked(moment)
	u.ticked = time.Time{}
	if runs {
		u.ticked = moment
	}
}

func (u *uptime) raiseTo(total time.Duration) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.total = max(u.total, total)
}
