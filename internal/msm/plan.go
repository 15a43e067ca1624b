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

// group returns a task's windows. Short scalars burden the low ones, so those are
// dealt out among the groups, and the lowest starts first.
func (p plan) group(task int) (group []window) {
	for w := task / p.parts; w < len(p.windows); w += p.groups {
		group = append(group, p.windows[w])
	}
	return group
}

// part returns a task's share of so many points.
func (p plan) part(task, points int) span { return nthPart(task%p.parts, p.parts, points) }

// Rough costs, in batched additions.
const (
	digitCost  = 0.04 // to read a digit, even a zero
	bucketCost = 1.3  // two additions to fold it, less the one its first point saves
	sweepCost  = 1500 // the small batches that end a sweep
	termCost   = 12   // a Jacobian addition for each bit of each part, on one thread
)

// Limits on a sweep's buckets, and so on each thread's memory: 25 MB on BW6-761.
const (
	maxWidth         = 18
	maxSharedBuckets = 1 << 15 // if it has more than one window
)

// newPlan returns the plan that should finish first, for scalars of up to scalarBits
// bits and so many rows of multiples.
func newPlan(scalarBits, rows int, c census, threads int) plan {
	// A witness of mostly 0 and 1 loads a window like a much shorter one, except
	// the lowest window, which gets all the ones.
	bits := ceilDiv(scalarBits, rows)
	additions := float64(c.bits) / float64(bits)
	load := additions + digitCost*float64(c.long*rows)
	surplus := max(float64(c.long+c.short)-float64(c.bits)/float64(scalarBits), 0)

	var best plan
	bestCount := 0
	bestCost := math.Inf(1)
	// Among very narrow windows, the exact count hardly matters.
	for count := ceilDiv(bits, maxWidth); count <= bits/2; count += 1 + count/64*8 {
		narrow := bits / count
		wider := bits % count
		buckets := float64((count+wider)<<(narrow-1)) / float64(count) // in the mean window
		for shared := 1; shared == 1 || (shared <= count && float64(shared)*buckets <= maxSharedBuckets); shared++ {
			groups := ceilDiv(count, shared)
			// Parts repeat the folding, so they serve only to keep threads busy.
			for rounds := ceilDiv(groups, threads); rounds <= groups/threads+4; rounds++ {
				parts := rounds * threads / groups
				task := float64(shared)*(load/float64(parts)+bucketCost*buckets) + sweepCost
				evenly := float64(rounds)*task + surplus/float64(threads)
				longest := task + surplus/float64(parts)
				if cost := max(evenly, longest) + float64(termCost*bits*parts); cost < bestCost {
					best = plan{groups: groups, parts: parts}
					bestCount = count
					bestCost = cost
				}
			}
		}
	}
	best.step = bits
	best.windows = splitWindows(bits, bestCount)
	return best
}
