package snark

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"
	"os"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/turnfold/turnfold/internal/curve"
)

// The test makes keys from known randomness, and copies all of the process's memory.
// Only then does it work out the secrets, by making the same keys with arithmetic that
// records every result. No word of any of them may be in the copy.
func TestTheTrapdoorDoesNotOutliveSetup(t *testing.T) {
	if testing.Short() {
		t.Skip("it copies all of the process's memory eight times")
	}
	t.Run("bls12_377", func(t *testing.T) { searchForTrapdoor(t, bls12377Scheme) })
	t.Run("bw6_761", func(t *testing.T) { searchForTrapdoor(t, bw6761Scheme) })
}

func searchForTrapdoor[S, G1, G2 comparable](t *testing.T, c *typedScheme[S, G1, G2]) {
	realRandomness := rand.Reader
	defer func() { rand.Reader = realRandomness }()
	circuit := must(Compile(c.ID, &chain{Rounds: 40, Bits: 8}))
	recordSetup := func(form Form, seed string) map[uint64]bool {
		words := map[uint64]bool{}
		recordingCurve := *c.Curve
		recordingCurve.Fr = recordingField(c.Fr, words)
		recording := *c
		recording.Curve = &recordingCurve
		rand.Reader = &seededReader{seed: seed}
		_, err := recording.setup(t.Context(), circuit.cs, usual, SetupOptions{Form: form, Threads: 1})
		check(t, err)
		return words
	}
	for _, form := range forms {
		seed := fmt.Sprint(time.Now(), form) // An earlier run's record may still be in memory.
		rand.Reader = &seededReader{seed: seed}
		_, _, err := Setup(t.Context(), circuit, usual, SetupOptions{Form: form})
		check(t, err)
		afterSetup := copyMemory(t)

		secrets := recordSetup(form, seed)
		for public := range recordSetup(form, "another seed") {
			delete(secrets, public)
		}
		if found := countWords(t, afterSetup, secrets); found > 0 {
			t.Errorf("form %v: %d words of secrets are still in memory", form, found)
		}
		if found := countWords(t, copyMemory(t), secrets); found < 1000 {
			t.Errorf("form %v: the search finds only %d words of the test's own record", form, found)
		}
	}
}

// A seededReader keeps none of the bytes that it gives, as crypto/rand keeps none.
type seededReader struct {
	seed  string
	count int
}

func (r *seededReader) Read(p []byte) (int, error) {
	r.count++
	block := sha256.Sum256(fmt.Append(nil, r.seed, r.count))
	return copy(p, block[:]), nil
}

// recordingField adds the words of every result to a set: in Montgomery form, and as
// an integer and its negative in either byte order.
func recordingField[S comparable](plain curve.Field[S], words map[uint64]bool) curve.Field[S] {
	record := func(value *S) *S {
		add := func(word uint64) {
			const shortWordBits = 50 // A word this short could be in memory by chance.
			if min(bits.Len64(word), bits.Len64(^word)) > shortWordBits {
				words[word] = true
				words[bits.ReverseBytes64(word)] = true
			}
		}
		for _, word := range unsafe.Slice((*uint64)(unsafe.Pointer(value)), unsafe.Sizeof(*value)/8) {
			add(word)
		}
		for _, integer := range []*S{value, plain.Sub(new(S), new(S), value)} {
			for rest := plain.Bytes(integer); len(rest) > 0; rest = rest[8:] {
				add(binary.BigEndian.Uint64(rest))
				add(^binary.BigEndian.Uint64(rest))
			}
		}
		return value
	}
	recordAll := func(values []S) []S {
		for i := range values {
			record(&values[i])
		}
		return values
	}
	f := plain
	f.Add = func(z, x, y *S) *S { return record(plain.Add(z, record(x), record(y))) }
	f.Sub = func(z, x, y *S) *S { return record(plain.Sub(z, record(x), record(y))) }
	f.Mul = func(z, x, y *S) *S { return record(plain.Mul(z, record(x), record(y))) }
	f.Inverse = func(z, x *S) *S { return record(plain.Inverse(z, record(x))) }
	f.InvertAll = func(x []S) []S { return recordAll(plain.InvertAll(x)) }
	f.MulAll = func(z, x []S) {
		plain.MulAll(z, x)
		recordAll(z)
	}
	f.SubAll = func(z, x []S) {
		plain.SubAll(z, x)
		recordAll(z)
	}
	f.ScaleAll = func(z []S, k *S) {
		plain.ScaleAll(z, k)
		recordAll(z)
	}
	return f
}

// copyMemory returns a file with every page that the process has written and still has:
// the heap, whether in use or free, and every stack.
func copyMemory(t *testing.T) *os.File {
	memory := must(os.Open("/proc/self/mem"))
	pageMap := must(os.Open("/proc/self/pagemap"))
	copied := must(os.CreateTemp(t.TempDir(), "memory"))
	for _, file := range []*os.File{memory, pageMap, copied} {
		t.Cleanup(func() { _ = file.Close() })
	}
	pageSize := int64(os.Getpagesize())
	page := make([]byte, pageSize)
	for mapping := range strings.Lines(string(must(os.ReadFile("/proc/self/maps")))) {
		var start, end uint64
		var permissions string
		must(fmt.Sscanf(mapping, "%x-%x %s", &start, &end, &permissions))
		if !strings.HasPrefix(permissions, "rw") {
			continue
		}
		for at := int64(start); at < int64(end); at += pageSize {
			const presentOrSwapped = 3 << 62
			must(pageMap.ReadAt(page[:8], at/pageSize*8))
			if binary.NativeEndian.Uint64(page)&presentOrSwapped == 0 {
				continue
			}
			if _, err := memory.ReadAt(page, at); err == nil { // A thread that ends takes its pages away.
				must(copied.Write(page))
			}
		}
	}
	must(copied.Seek(0, io.SeekStart))
	return copied
}

func countWords(t *testing.T, file *os.File, wanted map[uint64]bool) (found int) {
	chunk := make([]byte, 4096)
	for {
		_, err := io.ReadFull(file, chunk)
		if err == io.EOF {
			return found
		}
		check(t, err)
		for rest := chunk; len(rest) > 0; rest = rest[8:] {
			if word := binary.NativeEndian.Uint64(rest); word != 0 && wanted[word] {
				found++
			}
		}
	}
}
