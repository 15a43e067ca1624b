package msm

import "math"

// A plan cuts a multi-scalar multiplication into tasks. Each task sweeps one
// group of windows over one part of the points.
type plan struct {
	// step is the bits of a scalar that each row of multiples takes, which the windows cover.
	step          int
	windows       []window
	groups, parts int
}

func (p plan) tasks() int { return p.groups * p.parts }

// group returns a task's windows. Short scalars add work only to the low windows, so those
// are spread over the groups, and the lowest starts first.
func (p plan) group(task int) (group []window) {
	for w := task / p.parts; w < len(p.windows); w += p.groups {
		group = append(group, p.windows[w])
	}
	return group
}

// part returns a task's share of so many points.
func (p plan) part(task, points int) interval { return nthPart(task%p.parts, p.parts, points) }

// Rough costs, in batched additions.
const (
	digitCost  = 0.04 // to read a digit, even a zero
	bucketCost = 1.3  // two additions to collapse it, less the one its first point saves
	sweepCost  = 1500 // the small batches that end a sweep
	termCost   = 12   // a Jacobian addition for each bit of each part, on one thread
)

// Limits on a sweep's buckets, and so on each thread's memory: 25 MB on BW6-761.
const (
	maxWidth         = 18
	maxSharedBuckets = 1 << 15 // if it has more than one window
)

// Limits on the search for a plan, which must itself take little time.
const (
	// minWidth is the narrowest window that is tried.
	minWidth = 2
	// Among very narrow windows the exact number hardly matters. So for each
	// fineCounts windows, the search skips skippedCounts more of the numbers.
	fineCounts    = 64
	skippedCounts = 8
	// extraRounds is how many more tasks each thread may get, for the sake of sharing them evenly.
	extraRounds = 4
)

// newPlan returns the plan that should finish first, for scalars of up to scalarBits
// bits and so many rows of multiples.
func newPlan(scalarBits, rows int, work workload, threads int) plan {
	model := newCostModel(scalarBits, rows, work, threads)
	bits := model.bits
	best := plan{step: bits}
	bestCount := 0
	bestCost := math.Inf(1)
	for count := ceilDiv(bits, maxWidth); count <= bits/minWidth; count += 1 + count/fineCounts*skippedCounts {
		buckets := meanBuckets(bits, count)
		// So many windows share a sweep.
		for shared := 1; shared == 1 || (shared <= count && float64(shared)*buckets <= maxSharedBuckets); shared++ {
			groups := ceilDiv(count, shared)
			// Each thread gets so many tasks. Every part has buckets of its own to collapse,
			// so parts are made only to keep threads busy.
			for rounds := ceilDiv(groups, threads); rounds <= groups/threads+extraRounds; rounds++ {
				parts := rounds * threads / groups
				if cost := model.cost(shared, buckets, parts, rounds); cost < bestCost {
					best.groups = groups
					best.parts = parts
					bestCount = count
					bestCost = cost
				}
			}
		}
	}
	best.windows = splitWindows(bits, bestCount)
	return best
}

// meanBuckets returns the buckets of the mean window, when some bits are cut into count windows.
func meanBuckets(bits, count int) float64 {
	width := bits / count
	// So many windows are a bit wider, and so have twice the buckets.
	wider := bits % count
	return float64((count+wider)<<(width-1)) / float64(count)
}

// A costModel estimates how long a plan takes, in batched additions.
type costModel struct {
	// bits is how much of a scalar each row of multiples takes.
	bits    int
	threads int
	// perWindow is the cost of filling one window's buckets with all the points.
	perWindow float64
	// surplus is what the lowest window costs beyond that. A witness has many ones, and
	// they all go there.
	surplus float64
}

func newCostModel(scalarBits, rows int, work workload, threads int) costModel {
	bits := ceilDiv(scalarBits, rows)
	additions := float64(work.bits) / float64(bits)
	fullScalars := float64(work.bits) / float64(scalarBits)
	return costModel{
		bits:      bits,
		threads:   threads,
		perWindow: additions + digitCost*float64(work.long*rows),
		surplus:   max(float64(work.long+work.short)-fullScalars, 0),
	}
}

// cost is for sweeps of some windows, each with so many buckets, over one of so many parts
// of the points. Each thread does so many rounds of them.
func (m costModel) cost(windows int, buckets float64, parts, rounds int) float64 {
	task := float64(windows)*(m.perWindow/float64(parts)+bucketCost*buckets) + sweepCost
	sharedEvenly := float64(rounds)*task + m.surplus/float64(m.threads)
	longestTask := task + m.surplus/float64(parts)
	return max(sharedEvenly, longestTask) + float64(termCost*m.bits*parts)
}
