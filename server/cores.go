package server

import (
	"runtime"
	"sync"
)

// spareThreads are those that requests have to themselves.
const spareThreads = 4

// ShareCores keeps live play quick while this process proves, and returns how many threads proving may use. Give that
// number to a server's keys, its executor and its [Config]. Every call returns the same.
//
// Go has no priorities. With one thread for each core, a request waits behind the prover for 10 ms or more at each
// of its steps: the read, the sync and the push. With threads to spare it starts at once, and the operating system
// favours a thread that has just woken over one that has been computing.
func ShareCores() (provingThreads int) { return shareCores() }

var shareCores = sync.OnceValue(func() int {
	cores := runtime.GOMAXPROCS(0)
	runtime.GOMAXPROCS(cores + spareThreads)
	return cores
})
