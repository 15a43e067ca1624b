package main

import "iter"

// An element of a coordinate field is its coefficients over the base field.
type element []stored

// coefficients yields those of a result one at a time, since the registers
// hold only one. The loop's body must be done with each before the next.
type coefficients = iter.Seq2[int, value]

// A coordinateField is what a curve's points have their coordinates in.
// Products are divided by R′.
type coordinateField interface {
	base() *field
	degree() int
	mul(x, y element) coefficients
	square(x element) coefficients
}

// primeField is the base field itself.
type primeField struct {
	fp *field
}

func (f primeField) base() *field { return f.fp }
func (primeField) degree() int    { return 1 }

func (primeField) mul(x, y element) coefficients {
	return func(yield func(int, value) bool) { yield(0, mul(x[0], y[0])) }
}

func (f primeField) square(x element) coefficients { return f.mul(x, x) }

// quadraticField is Fp[u]/(u² + β).
type quadraticField struct {
	fp   *field
	beta int
}

func (f quadraticField) base() *field { return f.fp }
func (quadraticField) degree() int    { return 2 }

func (f quadraticField) factor(v value) stored { return f.fp.temporary(v.carry()) }

// mul yields x₀y₀ − βx₁y₁ and x₀y₁ + x₁y₀. Four products and two reductions
// cost what Karatsuba's three and three do, and need fewer sums.
func (f quadraticField) mul(x, y element) coefficients {
	return func(yield func(int, value) bool) {
		scaled := f.factor(x[1].value().times(-f.beta))
		if yield(0, dot(x[0], y[0], scaled, y[1])) {
			yield(1, dot(x[0], y[1], x[1], y[0]))
		}
	}
}

// square yields x₀² − βx₁² = (x₀ + x₁)(x₀ − βx₁) + (β−1)x₀x₁, and 2x₀x₁.
func (f quadraticField) square(x element) coefficients {
	return func(yield func(int, value) bool) {
		sum := f.factor(x[0].value().add(x[1]))
		difference := f.factor(x[0].value().addMultiple(-f.beta, x[1]))
		cross := f.factor(mul(x[0], x[1]))
		if yield(0, mul(sum, difference).addMultiple(f.beta-1, cross)) {
			yield(1, cross.value().add(cross))
		}
	}
}

// rationalize multiplies n and d by the conjugate of d, and stores the results in keep.
// Inverting norms in Fp saves a quarter of an addition's products over inverting in Fp2.
func (f quadraticField) rationalize(keep *region, n, d element, c prefetch) (numerator element, norm stored) {
	negated := f.factor(d[1].value().times(-1))
	scaled := f.factor(d[1].value().times(f.beta))
	norm = f.fp.put(keep, dot(d[0], d[0], d[1], scaled, c).carry())
	return element{
		f.fp.put(keep, dot(n[0], d[0], n[1], scaled).carry()),
		f.fp.put(keep, dot(n[1], d[0], n[0], negated).carry()),
	}, norm
}
