package msm

import (
	"context"
	"encoding/binary"
	"iter"
	"math/big"
	"math/bits"

	"github.com/turnfold/turnfold/internal/msm/hugepage"
)

// A scalarField turns gnark-crypto's scalars into integers.
type scalarField[S any] struct {
	bits    int      // of the modulus r
	modulus []uint64 // least significant word first
	// canonical writes s, out of Montgomery form, to as many words.
	canonical func(words []uint64, s *S)
}

func newScalarField[S any](r *big.Int, canonical func([]uint64, *S)) scalarField[S] {
	bigEndian := r.FillBytes(make([]byte, (r.BitLen()+63)/64*8))
	var modulus []uint64
	for end := len(bigEndian); end > 0; end -= 8 {
		modulus = append(modulus, binary.BigEndian.Uint64(bigEndian[end-8:]))
	}
	return scalarField[S]{r.BitLen(), modulus, canonical}
}

// integers are scalars as the integers of least magnitude, between about −r/2
// and r/2, in little-endian two's complement. That makes −1 as cheap as 1.
type integers struct {
	bytes []byte
	size  int // of one integer
}

// newIntegers returns room for n integers, in buffer if that is large enough.
func (f scalarField[S]) newIntegers(n int, buffer []byte) integers {
	size := 8 * len(f.modulus)
	need := n*size + 8 // a window is read as eight bytes, wherever it starts
	if cap(buffer) < need {
		buffer = hugepage.Make[byte](need)
	}
	return integers{buffer[:need], size}
}

// from returns the integers from the i-th on.
func (z integers) from(i int) integers { return integers{z.bytes[i*z.size:], z.size} }

func (z integers) len() int        { return (len(z.bytes) - 8) / z.size }
func (z integers) at(i int) []byte { return z.bytes[i*z.size:][:z.size] }

// A census says how much work some integers are.
type census struct {
	count, nonzero int
	bits           int64 // the sum of their lengths
}

func (c census) plus(d census) census {
	return census{c.count + d.count, c.nonzero + d.nonzero, c.bits + d.bits}
}

// without returns the census once some integers of about that length have become 0.
func (c census) without(integers, length int) census {
	return census{c.count, c.nonzero - integers, max(c.bits-int64(integers)*int64(length), int64(c.nonzero-integers))}
}

// center writes scalars to z.
func (f scalarField[S]) center(z integers, scalars []S) census {
	c := census{count: len(scalars)}
	words := make([]uint64, len(f.modulus))
	defer clear(words)
	top := len(words) - 1
	for i := range scalars {
		f.canonical(words, &scalars[i])
		// The top word decides well enough: either way the result fits f.bits.
		sign := uint64(int64(f.modulus[top]/2-words[top]) >> 63)
		out := z.bytes[i*z.size:][:z.size]
		var borrow uint64
		length := int(sign & 1) // −1 has no word that differs from its sign
		for j, word := range words {
			word, borrow = bits.Sub64(word, f.modulus[j]&sign, borrow)
			binary.LittleEndian.PutUint64(out[8*j:], word)
			if word != sign {
				length = 64*j + bits.Len64(word^sign)
			}
		}
		c.bits += int64(length)
		c.nonzero += min(length, 1)
	}
	return c
}

// centerAll is center in parallel. It fails only if ctx ends.
func (f scalarField[S]) centerAll(ctx context.Context, z integers, scalars []S, threads int) (total census, err error) {
	const blockSize = 1024
	censuses := make([]census, ceilDiv(len(scalars), blockSize))
	err = shareOut(ctx, threads, len(censuses), func(tasks iter.Seq[int]) {
		for task := range tasks {
			block := nthPart(task, len(censuses), len(scalars))
			censuses[task] = f.center(z.from(block.start), scalars[block.start:block.end])
		}
	})
	for _, c := range censuses {
		total = total.plus(c)
	}
	return total, err
}

// A window is a run of bits that is read as one signed digit.
type window struct {
	offset, width int
}

// splitWindows cuts a number of bits into count windows of nearly equal width.
func splitWindows(bits, count int) []window {
	windows := make([]window, count)
	for i := range windows {
		start, end := i*bits/count, (i+1)*bits/count
		windows[i] = window{start, end - start}
	}
	return windows
}

// shiftWindows moves rising windows up, and cuts off what then lies past so many bits.
func shiftWindows(windows []window, by, bits int) (shifted []window) {
	for _, w := range windows {
		if offset := w.offset + by; offset < bits {
			shifted = append(shifted, window{offset, min(w.width, bits-offset)})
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
	at := max(w.offset-1, 0) / 8
	// Left-align the window, so that shifting back extends its sign.
	left, right := uint(64+8*at-w.offset-w.width)%64, uint(63-w.width)%64
	for i := range out {
		word := int64(binary.LittleEndian.Uint64(z.bytes[at : at+8]))
		out[i] = digit((word<<left>>right + 1) >> 1)
		at += z.size
	}
}

// A digit is what one window of an integer is worth, from −maxDigit to maxDigit.
type digit int32

func (d digit) magnitude() int {
	sign := d >> 31 // as good as random, so no branch
	return int((d ^ sign) - sign)
}
