package msm

import (
	"encoding/binary"
	"math/big"
	"math/bits"

	"github.com/turnfold/turnfold/internal/msm/hugepage"
)

const (
	wordBits  = 64
	wordBytes = 8
	// An integer is stored in pieces of half a word.
	pieceBits          = 32
	piecesPerWord      = 2
	piecesPerCacheLine = 16
)

// A scalarField turns gnark-crypto's scalars into integers.
type scalarField[S comparable] struct {
	bits          int      // of the modulus r
	modulus       []uint64 // least significant word first
	one, minusOne S
	// canonical writes s, out of Montgomery form, to as many words.
	canonical func(words []uint64, s *S)
}

func newScalarField[S comparable, PS interface {
	*S
	SetInt64(x int64) *S
}](r *big.Int, canonical func([]uint64, *S)) *scalarField[S] {
	bigEndian := r.FillBytes(make([]byte, ceilDiv(r.BitLen(), wordBits)*wordBytes))
	var modulus []uint64
	for end := len(bigEndian); end > 0; end -= wordBytes {
		modulus = append(modulus, binary.BigEndian.Uint64(bigEndian[end-wordBytes:]))
	}
	return &scalarField[S]{
		bits:      r.BitLen(),
		modulus:   modulus,
		one:       *PS(new(S)).SetInt64(1),
		minusOne:  *PS(new(S)).SetInt64(-1),
		canonical: canonical,
	}
}

// center sets words to the integer of least magnitude that equals s, between about −r/2
// and r/2, in two's complement. That makes −1 as cheap as 1. It returns how many bits
// differ from the sign's.
func (f *scalarField[S]) center(words []uint64, s *S) (length int) {
	if *s == f.one {
		clear(words)
		words[0] = 1
		return 1
	}
	f.canonical(words, s)
	// The sign is all ones if s is above r/2. The top word decides that well enough, since
	// either way the result fits f.bits.
	top := len(words) - 1
	sign := uint64(int64(f.modulus[top]/2-words[top]) >> (wordBits - 1))
	length = int(sign & 1) // −1 has no word that differs from its sign.
	var borrow uint64
	for j := range words {
		words[j], borrow = bits.Sub64(words[j], f.modulus[j]&sign, borrow)
		if words[j] != sign {
			length = wordBits*j + bits.Len64(words[j]^sign)
		}
	}
	return length
}

// integers are centered scalars, cut into 32-bit pieces. Pieces of one weight lie side by
// side, so that reading a window of every integer reads little else.
type integers struct {
	pieces []uint32 // piece j of integer i is at j·stride + i
	stride int
	// perInteger is the number of pieces in each.
	perInteger int
}

// newIntegers returns room for n integers of so many words, in buffer if that is large enough.
func newIntegers(n, words int, buffer *[]uint32) integers {
	// An odd number of cache lines keeps one integer's pieces out of one set of the cache.
	cacheLines := ceilDiv(n, piecesPerCacheLine) | 1
	z := integers{stride: cacheLines * piecesPerCacheLine, perInteger: piecesPerWord * words}
	if need := z.stride * z.perInteger; cap(*buffer) < need {
		*buffer = hugepage.Make[uint32](need)
	}
	z.pieces = (*buffer)[:z.stride*z.perInteger]
	return z
}

// from returns the integers from the i-th on.
func (z integers) from(i int) integers {
	return integers{pieces: z.pieces[i:], stride: z.stride, perInteger: z.perInteger}
}

// set stores the i-th integer, which must fit.
func (z integers) set(i int, words []uint64) {
	for _, word := range words[:z.perInteger/piecesPerWord] {
		z.pieces[i] = uint32(word)
		z.pieces[i+z.stride] = uint32(word >> pieceBits)
		i += piecesPerWord * z.stride
	}
}

// A window is a run of bits that is read as one signed digit.
type window struct {
	offset, width int
}

// splitWindows cuts a number of bits into count windows of nearly equal width.
func splitWindows(bits, count int) []window {
	windows := make([]window, count)
	for i := range windows {
		start := i * bits / count
		end := (i + 1) * bits / count
		windows[i] = window{offset: start, width: end - start}
	}
	return windows
}

// shiftWindows moves rising windows up, and cuts off what then lies past so many bits.
func shiftWindows(windows []window, by, bits int) (shifted []window) {
	for _, w := range windows {
		if offset := w.offset + by; offset < bits {
			shifted = append(shifted, window{offset: offset, width: min(w.width, bits-offset)})
		}
	}
	return shifted
}

// maxDigit is the largest magnitude of a digit.
func (w window) maxDigit() int { return 1 << (w.width - 1) }

// digits sets out[i] to the i-th integer's digit in w, by Booth's recoding: the
// window's bits as a signed number, plus the bit below them. The digits times
// 2^offset sum to the integer, and no carry ties one window to the next.
func (z integers) digits(out []digit, w window) {
	// The window and the bit below it lie within two pieces.
	piece := min(max(w.offset-1, 0)/pieceBits, z.perInteger-2)
	low := z.pieces[piece*z.stride:][:len(out)]
	high := z.pieces[(piece+1)*z.stride:][:len(out)]
	// Left-align the window, so that shifting back extends its sign. The remainders change
	// nothing, but let the compiler drop its checks for long shifts.
	left := uint(wordBits+pieceBits*piece-w.offset-w.width) % wordBits
	right := uint(wordBits-1-w.width) % wordBits
	for i := range out {
		word := int64(high[i])<<pieceBits | int64(low[i])
		withBitBelow := word << left >> right
		out[i] = digit((withBitBelow + 1) >> 1)
	}
}

// A digit is what one window of an integer is worth, from −maxDigit to maxDigit.
type digit int32

func (d digit) magnitude() int {
	sign := d >> 31 // Signs are as good as random, so a branch would be mispredicted.
	return int((d ^ sign) - sign)
}
