package snark

import (
	"encoding/binary"
	"io"
	"slices"
	"unsafe"
)

// In keys and tables, coordinates stay in Montgomery form, as little-endian 64-bit limbs.
// That is the same on every platform, and loads with no arithmetic.

const (
	limbBytes = 8
	// chunkBytes keeps streamed bytes in cache between being read, hashed and stored.
	chunkBytes = 1 << 17
)

// limbs views count points as the limbs of their coordinates, which is all that
// gnark-crypto's affine points hold.
func limbs[P any](first *P, count int) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(first)), count*int(unsafe.Sizeof(*first))/limbBytes)
}

func allLimbs[P any](points []P) []uint64 { return limbs(unsafe.SliceData(points), len(points)) }

func writeLimbs(w io.Writer, sections [][]uint64) error {
	buf := make([]byte, chunkBytes)
	for _, section := range sections {
		for chunk := range slices.Chunk(section, chunkBytes/limbBytes) {
			for i, limb := range chunk {
				binary.LittleEndian.PutUint64(buf[limbBytes*i:], limb)
			}
			if _, err := w.Write(buf[:limbBytes*len(chunk)]); err != nil {
				return err
			}
		}
	}
	return nil
}

func readLimbs(r io.Reader, sections [][]uint64) error {
	buf := make([]byte, chunkBytes)
	for _, section := range sections {
		for chunk := range slices.Chunk(section, chunkBytes/limbBytes) {
			if _, err := io.ReadFull(r, buf[:limbBytes*len(chunk)]); err != nil {
				return err
			}
			for i := range chunk {
				chunk[i] = binary.LittleEndian.Uint64(buf[limbBytes*i:])
			}
		}
	}
	return nil
}
