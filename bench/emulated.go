package bench

import (
	"fmt"
	"io"
	"runtime/debug"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	groth377 "github.com/consensys/gnark/backend/groth16/bls12-377"
	"github.com/consensys/gnark/backend/witness"
	"github.com/dustin/go-humanize"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/internal/snark"
)

// This file has gnark-emulated, the baseline of merge. A program of its own compiles and proves
// the circuit, and this process makes the keys in between.

const emulatedName = "gnark-emulated"

// What gnark-emulated needs, in bytes, rounded up from measurements.
const (
	emulatedMemory = 13e9
	emulatedDisk   = 5e9
)

// These are the files that the program compiles to, and proves from.
const (
	circuitFile = "circuit"
	witnessFile = "witness"
)

// prepareEmulated prepares gnark-emulated, on the first fold of a proof.
func (r *runner) prepareEmulated(p *aggregator.Proof) (baseline, error) {
	foldPaths, err := r.writeFirstFold(p)
	if err != nil {
		return baseline{}, err
	}
	r.announce("Compiling the circuit of %s", emulatedName)
	debug.FreeOSMemory()
	args := append([]string{"compile"}, foldPaths...)
	args = append(args, r.emulatedPath(circuitFile), r.emulatedPath(witnessFile))
	if _, err := r.runEmulated(args...); err != nil {
		return baseline{}, err
	}
	run, err := r.emulatedSide()
	return baseline{run: run, proofs: 1}, err
}

// emulatedSide readies the keys of the compiled circuit, and returns the side that has the program prove it.
func (r *runner) emulatedSide() (side, error) {
	keysPath, err := r.emulatedKeys(r.emulatedPath(circuitFile))
	if err != nil {
		return nil, err
	}
	return func(w *stopwatch) error {
		r.announce("Timing %s", emulatedName)
		debug.FreeOSMemory()
		printed, err := r.runEmulated("prove", r.emulatedPath(circuitFile), r.emulatedPath(witnessFile), keysPath)
		if err != nil {
			return err
		}
		_, err = fmt.Sscan(printed, &w.took, &w.peakBytes)
		return err
	}, nil
}

// writeFirstFold writes a fold's key, proof and public inputs, and returns their paths in that order.
func (r *runner) writeFirstFold(p *aggregator.Proof) (paths []string, err error) {
	statement := p.Statements[0]
	key, err := r.keys.Verifier().Key(statement.Fold.Circuit)
	if err != nil {
		return nil, err
	}
	proof, err := snark.DecodeProof(ecc.BW6_761, p.Proofs[0])
	if err != nil {
		return nil, err
	}
	inputs, err := r.foldInputs(statement)
	if err != nil {
		return nil, err
	}
	for i, part := range []io.WriterTo{key.Key, proof, inputs} {
		path := r.emulatedPath(fmt.Sprintf("fold-%d", i))
		if err := writeEncoded(path, part); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// writeEncoded writes one of gnark's values in gnark's encoding.
func writeEncoded(path string, value io.WriterTo) error {
	return atomicfile.Stream(path, privateFile, func(w io.Writer) error {
		_, err := value.WriteTo(w)
		return err
	})
}

// foldInputs returns the public inputs of a fold.
func (r *runner) foldInputs(s aggregator.Statement) (witness.Witness, error) {
	leafKey, err := r.keys.Verifier().Key(s.Leaf.Circuit)
	if err != nil {
		return nil, err
	}
	var spans []fold.Span
	for _, span := range s.Spans {
		spans = append(spans, fold.Span{From: fr.Element(span.From), To: fr.Element(span.To)})
	}
	numbers := fold.PublicInputs(leafKey.Key.(*groth377.VerifyingKey), spans)
	queue := make(chan any, len(numbers))
	for _, number := range numbers {
		queue <- number
	}
	close(queue)
	inputs, err := witness.New(ecc.BW6_761.ScalarField())
	if err != nil {
		return nil, err
	}
	return inputs, inputs.Fill(len(numbers), 0, queue)
}

// checkMemoryForEmulated says what gnark-emulated needs. It fails if all the memory there is, which is
// 0 if unknown, is less.
func (r *runner) checkMemoryForEmulated(all uint64) error {
	needed := humanize.Bytes(emulatedMemory)
	if all > 0 && all < emulatedMemory {
		return badOptions("the baseline of merge needs about %s of memory, and there is %s; use --no-baseline",
			needed, humanize.Bytes(all))
	}
	r.announce("The baseline of merge needs about %s of memory, and %s of disk",
		needed, humanize.Bytes(emulatedDisk))
	return nil
}
