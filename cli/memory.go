package cli

import (
	"math"
	"os"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// startingMemoryLimit is what the runtime made of GOMEMLIMIT, before any command set another.
var startingMemoryLimit = uint64(debug.SetMemoryLimit(-1))

// noMemoryLimit is the runtime's limit when there is no GOMEMLIMIT.
const noMemoryLimit = math.MaxInt64

// limitMemory has the collector keep the process within maxMemory, which is the value of --max-memory or
// its default. A default never replaces GOMEMLIMIT, and the flag can only lower it.
func (c call) limitMemory(maxMemory uint64) {
	defaultApplies := maxMemory > 0 && os.Getenv("GOMEMLIMIT") == ""
	limit := startingMemoryLimit
	if c.IsSet("max-memory") || defaultApplies {
		// A tenth is left for what the collector does not count.
		limit = min(limit, maxMemory/10*9)
	}
	debug.SetMemoryLimit(int64(limit))
}

// workerMemory returns three quarters of the container's memory, or the machine's, or GOMEMLIMIT if that
// is less. It returns 0 if nothing says how much there is.
func workerMemory() uint64 {
	findMemory := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)
	all, err := findMemory()
	if err == nil && all > 0 {
		return min(all/4*3, startingMemoryLimit)
	}
	if startingMemoryLimit < noMemoryLimit {
		return startingMemoryLimit
	}
	return 0
}
