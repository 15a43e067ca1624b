package snark

import (
	"encoding/binary"
	"io"
	"slices"
	"unsafe"
)

// In keys and tables, coordinates stay in Montgomery form, as little-endian 64-bit limbs.
// That is the same on every platform, and loads with no arithmetic.

// chunkSize keeps streamed bytes in cache between being read, hashed and stored.
const chunkSize = 1 << 17

// limbs views count points as the limbs of their coordinates, which is all that
// gnark-crypto's affine points hold.
func limbs[P any](first *P, count int) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(first)), count*int(unsafe.Sizeof(*first))/8)
}

func allLimbs[P any](points []P) []uint64 { return limbs(unsafe.SliceData(points), len(points)) }

func writeLimbs(w io.Writer, sections [][]uint64) error {
	buf := make([]byte, chunkSize)
	for _, section := range sections {
		for chunk := range slices.Chunk(section, chunkSize/8) {
			for i, limb := range chunk {
				binary.LittleEndian.PutUint64(buf[8*i:], limb)
			}
			if _, err := w.Write(buf[:8*len(chunk)]); err != nil {
				return err
			}
		}
	}
	return nil
}

func readLimbs(r io.Reader, sections [][]uint64) error {
	buf := make([]byte, chunkSize)
	for _, section := range sections {
		for chunk := range slices.Chunk(section, chunkSize/8) {
			if _, err := io.ReadFull(r, buf[:8*len(chunk)]); err != nil {
				return err
			}
			for i := range chunk {
				chunk[i] = binary.LittleEndian.Uint64(buf[8*i:])
			}
		}
	}
	return nil
}
