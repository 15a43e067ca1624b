package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// A factor is one limb in memory, with a bound on its magnitude.
type factor struct {
	at   Mem
	size float64
}

func constantFactor(x float64) factor { return factor{double(x), math.Abs(x)} }

// A row is some limbs times one multiplier. Each product goes to a column of its own.
type row struct {
	firstColumn int
	limbs       []factor
	// multiplier emits it, and may read the columns in flight. size bounds it.
	multiplier func(columns []*column) vector
	size       float64
}

func (y factor) times(limbs []factor, firstColumn int) row {
	return row{firstColumn, limbs, func([]*column) vector { return loadYMM(y.at) }, y.size}
}

// A column is an exact sum of products of limbs, as (high − bias) + low. The bias keeps
// high a multiple of the radix, and low gathers what each rounding of high left out.
type column struct {
	high, low         vector
	highSize, lowSize float64
}

// add adds x·y, in two multiplications and two additions.
func (c *column) add(x factor, y vector, ySize float64) {
	c.highSize += x.size*ySize + radix/2
	c.lowSize += radix / 2
	require(c.highSize < biasRange, "a column of up to %g would leave its bias", c.highSize)
	if c.high == nil {
		c.high = loadYMM(double(bias))
	}
	limb, high, rest := loadYMM(x.at), YMM(), c.high
	VMOVAPD(y, high)
	VFMADD213PD(rest, limb, high) // high = x·y + the old high, rounded
	VSUBPD(high, rest, rest)      // rest = −x·y, rounded
	VFMADD231PD(limb, y, rest)    // rest = what the rounding left out
	c.high = high
	if c.low == nil {
		c.low = rest
	} else {
		VADDPD(rest, c.low, c.low)
	}
}

// addShort adds a single limb.
func (c *column) addShort(x factor) {
	VADDPD(x.at, c.low, c.low)
	c.lowSize += x.size
}

// maxInFlight is the most columns that are summed side by side, in two registers each.
// A product waits four cycles for the one before it in its column, and the processor can
// start one a cycle, so fewer than five leave it idle.
const maxInFlight = 6

// addRows sums rows that span so many columns. It passes one limb more than that to use,
// from the lowest up: the low part of each column, with the high part of the one before.
func addRows(rows []row, columns int, use func(k int, limb vector, size float64)) {
	var previous column
	k := 0
	for groups := (columns + maxInFlight - 1) / maxInFlight; groups > 0; groups-- {
		count := (columns - k + groups - 1) / groups
		for _, c := range sumColumns(rows, k, count) {
			if k > 0 {
				VSUBPD(double(bias), previous.high, previous.high)
				VFMADD231PD(double(1.0/radix), previous.high, c.low)
			}
			use(k, c.low, c.lowSize+previous.highSize/radix)
			previous = *c
			k++
		}
	}
	VSUBPD(double(bias), previous.high, previous.high)
	VMULPD(double(1.0/radix), previous.high, previous.high)
	use(k, previous.high, previous.highSize/radix)
}

// sumColumns sums some neighbouring columns, a row at a time.
func sumColumns(rows []row, first, count int) []*column {
	columns := make([]*column, count)
	for k := range columns {
		columns[k] = new(column)
	}
	for _, r := range rows {
		var y vector
		for k, c := range columns {
			j := first + k - r.firstColumn
			if j < 0 || j >= len(r.limbs) {
				continue
			}
			if y == nil {
				y = r.multiplier(columns)
			}
			c.add(r.limbs[j], y, r.size)
		}
	}
	return columns
}
