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

// An operand is one limb in a register, with a bound on its magnitude.
type operand struct {
	vector
	size float64
}

func (x factor) load() operand { return operand{loadYMM(x.at), x.size} }

// plus returns x + y in a new register.
func (x operand) plus(y factor) operand {
	sum := operand{YMM(), x.size + y.size}
	VADDPD(y.at, x.vector, sum.vector)
	return sum
}

// A column is an exact sum of products of limbs, as (high − base) + low. The base starts
// as the bias, which keeps high a multiple of the radix. Low gathers what each rounding
// of high left out.
type column struct {
	high, low vector
	base      Mem
	// The sizes bound high and base less the bias, and low.
	highSize, baseSize, lowSize float64
}

func newColumn() *column { return &column{base: double(bias)} }

// add adds x·y, in two multiplications and two additions.
func (c *column) add(x, y operand) {
	rest := c.addRounded(x, y)
	if c.low == nil {
		c.low = rest
	} else {
		VADDPD(rest, c.low, c.low)
	}
}

// addRounded adds x·y to high, and returns what the rounding left out, which is for low.
func (c *column) addRounded(x, y operand) (rest vector) {
	c.highSize += x.size*y.size + radix/2
	c.lowSize += radix / 2
	require(c.highSize < biasRange, "a column of up to %g would leave its bias", c.highSize)
	if c.high == nil {
		c.high = loadYMM(double(bias))
	}
	rest = YMM()
	VMOVAPD(c.high, rest)
	VFMADD231PD(x.vector, y.vector, c.high)
	VSUBPD(c.high, rest, rest)
	VFMADD231PD(x.vector, y.vector, rest)
	return rest
}

// carrySize bounds what the column passes on to the next.
func (c *column) carrySize() float64 { return (c.highSize + c.baseSize) / radix }

// addShort adds a single limb.
func (c *column) addShort(x factor) {
	if c.low == nil {
		c.low = loadYMM(x.at)
	} else {
		VADDPD(x.at, c.low, c.low)
	}
	c.lowSize += x.size
}

// A row adds something to each of some neighbouring columns.
type row struct {
	firstColumn, length int
	// begin loads what the columns in flight share. It returns the function that adds to
	// the row's j-th column.
	begin func(inFlight []*column) func(c *column, j int)
}

// scaledRow returns the row of some limbs, each times the multiplier that load emits.
func scaledRow(limbs []factor, firstColumn int, load func() operand) row {
	return row{firstColumn, len(limbs), func([]*column) func(*column, int) {
		y := load()
		return func(c *column, j int) { c.add(limbs[j].load(), y) }
	}}
}

// addRows sums rows that span so many columns, with up to inFlight side by side. It passes
// one limb more than that to use, from the lowest up: the low part of each column, with the
// high part of the one before.
func addRows(rows []row, columns, inFlight int, use func(k int, limb vector, size float64)) {
	var previous column
	k := 0
	for groups := (columns + inFlight - 1) / inFlight; groups > 0; groups-- {
		count := (columns - k + groups - 1) / groups
		for _, c := range sumColumns(rows, k, count) {
			if k > 0 {
				VSUBPD(previous.base, previous.high, previous.high)
				VFMADD231PD(double(1.0/radix), previous.high, c.low)
			}
			use(k, c.low, c.lowSize+previous.carrySize())
			previous = *c
			k++
		}
	}
	VSUBPD(previous.base, previous.high, previous.high)
	VMULPD(double(1.0/radix), previous.high, previous.high)
	use(k, previous.high, previous.carrySize())
}

// sumColumns sums some neighbouring columns, a row at a time.
func sumColumns(rows []row, first, count int) []*column {
	columns := make([]*column, count)
	for k := range columns {
		columns[k] = newColumn()
	}
	for _, r := range rows {
		var addTo func(*column, int)
		for k, c := range columns {
			j := first + k - r.firstColumn
			if j < 0 || j >= r.length {
				continue
			}
			if addTo == nil {
				addTo = r.begin(columns)
			}
			addTo(c, j)
		}
	}
	return columns
}
