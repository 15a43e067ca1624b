package main

import (
	"fmt"
	"math"
	"math/big"
	"os"
	"regexp"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// avx2 is AVX2 with FMA: four lanes of signed 48-bit limbs, each held in a double.
// Its integer multiplier takes only 32 bits, and a fused multiply-add takes 53.
var avx2 = target{
	name: "AVX2", lanes: avx2Lanes, limbBits: avx2LimbBits,
	newArithmetic: newAVX2Field,
	review:        refuseHighRegisters,
}

const (
	avx2Lanes    = 4
	avx2LimbBits = 48
	radix        = 1 << avx2LimbBits

	// exactLimit is the size up to which a double holds every integer.
	exactLimit = 1 << 53
	// carriedLimb bounds a limb that has passed its excess up, and taken in that of the limb below.
	carriedLimb = radix/2 + exactLimit/radix
	// bias makes a double so large that it can hold only multiples of the radix, for as
	// long as it moves by less than biasRange.
	bias      = 3 << 51 * radix
	biasRange = 1 << 51 * radix
)

// refuseHighRegisters checks that avo, which knows 32 vector registers, used only the
// 16 that a processor without AVX-512 has.
func refuseHighRegisters(path string) {
	text, err := os.ReadFile(path)
	check(err)
	high := regexp.MustCompile(`\b[XYZ](1[6-9]|[23][0-9])\b`).Find(text)
	require(high == nil, "%s uses the register %s", path, high)
}

// An avx2Field stores numbers of either sign. Too few registers hold a whole one, so
// values stream through them a limb at a time, and products are subroutines.
type avx2Field struct {
	*field
	reduction reduction
}

func newAVX2Field(f *field) arithmetic { return avx2Field{f, newReduction(f)} }

// reduced leaves room for factors whose product is up to R′·p.
func (f avx2Field) reduced() bounds { return bounds{0, f.reduction.size() + 1}.eitherSign() }

func (f avx2Field) literal(x *big.Int) value {
	limbs := splitSigned(new(big.Int).Mod(x, f.p), f.limbs)
	return f.newValue(bounds{0, 1}, carriedLimb, func(i int) vector { return loadYMM(double(limbs[i])) })
}

func (f avx2Field) load(s stored) value {
	return f.newValue(s.bounds, limbSizeOf(s), func(i int) vector { return loadYMM(s.limb(i)) })
}

// limbSizeOf bounds the limbs of s, which store has checked.
func limbSizeOf(s stored) float64 {
	if s.carried {
		return carriedLimb
	}
	return radix
}

// separate tests only the lowest limbs. That may mark a lane needlessly, which only costs time.
func (f avx2Field) separate(x value, other stored, marks Mem) {
	const equal = U8(0)
	at := x.(*avx2Value).spill()
	lowest := loadYMM(at)
	marked := loadYMM(other.limb(0))
	isZero := YMM()
	isEqual := YMM()
	VCMPPD(equal, marked, lowest, isEqual)
	VCMPPD(equal, double(0), marked, marked)
	VCMPPD(equal, double(0), lowest, isZero)
	VORPD(isZero, marked, marked)
	VORPD(isEqual, marked, marked)
	bits := GP32()
	VMOVMSKPD(marked, bits)
	MOVB(bits.As8(), marks)
	// A difference that is 1 modulo 2^48 is neither 0 nor ±p.
	VANDPD(double(1), isEqual, isEqual)
	VADDPD(isEqual, lowest, lowest)
	VMOVUPD(lowest, at)
}

// splitSigned cuts x into so many limbs of least magnitude.
func splitSigned(x *big.Int, count int) []float64 {
	rest := new(big.Int).Set(x)
	limbs := make([]float64, count)
	for i := range limbs {
		limb := centered(rest, big.NewInt(radix))
		limbs[i] = float64(limb.Int64())
		rest.Sub(rest, limb)
		rest.Rsh(rest, avx2LimbBits)
	}
	require(rest.Sign() == 0, "%v has too many limbs", x)
	return limbs
}

// centered returns the number of least magnitude that equals x modulo m.
func centered(x, m *big.Int) *big.Int {
	half := new(big.Int).Rsh(m, 1)
	r := new(big.Int).Add(x, half)
	r.Mod(r, m)
	return r.Sub(r, half)
}

func ratio(x, y *big.Int) float64 {
	quotient, _ := new(big.Rat).SetFrac(x, y).Float64()
	return quotient
}

// inEachLane returns a read-only vector of four copies of a word.
func inEachLane(word uint64) Mem {
	return table(fmt.Sprintf("lanes%x", word), slices.Repeat([]uint64{word}, avx2Lanes)...)
}

func double(x float64) Mem { return inEachLane(math.Float64bits(x)) }

func loadYMM(from Mem) vector {
	v := YMM()
	VMOVUPD(from, v)
	return v
}
