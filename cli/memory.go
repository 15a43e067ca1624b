package cli

import (
	"math"
	"os"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// startingMemoryLimit is what the runtime made of GOMEMLIMIT, before any command set another.
var startingMemoryLimit = uint64(debug.SetMemoryLimit(-1))

// limitMemory has the collector keep the process within maxMemory, which is the value of
// --max-memory or its default. It leaves a tenth for what the collector does not count.
// A default never replaces GOMEMLIMIT, and the flag can only lower it.
func (c call) limitMemory(maxMemory uint64) {
	limit := min(maxMemory/10*9, startingMemoryLimit)
	if !c.IsSet("max-memory") && (os.Getenv("GOMEMLIMIT") != "" || maxMemory == 0) {
		limit = startingMemoryLimit
	}
	debug.SetMemoryLimit(int64(limit))
}

// workerMemory returns three quarters of the container's memory, or the machine's, or
// GOMEMLIMIT if that is less. It returns 0 if nothing says how much there is.
func workerMemory() uint64 {
	all, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
	switch {
	case err == nil && all > 0:
		return min(all/4*3, startingMemoryLimit)
	case startingMemoryLimit < math.MaxInt64:
		return startingMemoryLimit
	}
	return 0
}
