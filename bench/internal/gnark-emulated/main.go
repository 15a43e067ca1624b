// Command gnark-emulated is the baseline of "turnfold bench --only merge", which builds and runs it.
//
//	gnark-emulated compile KEY PROOF INPUTS CIRCUIT WITNESS
//	gnark-emulated prove CIRCUIT WITNESS KEYS
//
// Each argument is a file in gnark's encoding. The first form reads a Groth16 proof on BW6-761, and
// writes a circuit on BLS12-377 that verifies it. The second proves a circuit, and prints the
// nanoseconds and the peak bytes of memory that this took.
//
// It is a program of its own because gnark's verifier would slow the start of every turnfold command.
// It is built outside this module, so it must stay one file that imports only gnark and the standard library.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/r1cs"
	"github.com/consensys/gnark/logger"
	sw "github.com/consensys/gnark/std/algebra/emulated/sw_bw6761"
	std "github.com/consensys/gnark/std/recursion/groth16"
)

const (
	foldCurve    = ecc.BW6_761
	circuitCurve = ecc.BLS12_377

	// frugalGCPercent keeps the heap small while nothing is timed.
	frugalGCPercent      = 25
	memorySampleInterval = 50 * time.Millisecond
)

func main() {
	logger.Disable()
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 6 && args[0] == "compile":
		return compile(args[1], args[2], args[3], args[4], args[5])
	case len(args) == 4 && args[0] == "prove":
		return prove(args[1], args[2], args[3])
	}
	return errors.New("usage: compile KEY PROOF INPUTS CIRCUIT WITNESS, or prove CIRCUIT WITNESS KEYS")
}

// oneFold verifies a fold with gnark's verifier. The key is a constant, which is its cheapest case.
type oneFold struct {
	Inputs std.Witness[sw.ScalarField] `gnark:",public"`
	Proof  std.Proof[sw.G1Affine, sw.G2Affine]

	key groth16.VerifyingKey `gnark:"-"`
}

// Define implements [frontend.Circuit].
func (c *oneFold) Define(api frontend.API) error {
	key, err := std.ValueOfVerifyingKeyFixed[sw.G1Affine, sw.G2Affine, sw.GTEl](c.key)
	if err != nil {
		return err
	}
	verifier, err := std.NewVerifier[sw.ScalarField, sw.G1Affine, sw.G2Affine, sw.GTEl](api)
	if err != nil {
		return err
	}
	return verifier.AssertProof(key, c.Proof, c.Inputs, std.WithSubgroupCheck())
}

func compile(keyPath, proofPath, inputsPath, circuitPath, witnessPath string) error {
	debug.SetGCPercent(frugalGCPercent)
	assignment, err := assign(proofPath, inputsPath)
	if err != nil {
		return err
	}
	values, err := frontend.NewWitness(assignment, circuitCurve.ScalarField())
	if err != nil {
		return err
	}
	if err := write(witnessPath, values); err != nil {
		return err
	}

	circuit := &oneFold{key: groth16.NewVerifyingKey(foldCurve)}
	circuit.Inputs.Public = make([]sw.Scalar, len(assignment.Inputs.Public))
	if err := read(keyPath, circuit.key); err != nil {
		return err
	}
	system, err := frontend.Compile(circuitCurve.ScalarField(), r1cs.NewBuilder, circuit)
	if err != nil {
		return err
	}
	return write(circuitPath, system)
}

func assign(proofPath, inputsPath string) (*oneFold, error) {
	proof := groth16.NewProof(foldCurve)
	if err := read(proofPath, proof); err != nil {
		return nil, err
	}
	inputs, err := readWitness(inputsPath, foldCurve)
	if err != nil {
		return nil, err
	}
	assignment := new(oneFold)
	assignment.Proof, err = std.ValueOfProof[sw.G1Affine, sw.G2Affine](proof)
	if err != nil {
		return nil, err
	}
	assignment.Inputs, err = std.ValueOfWitness[sw.ScalarField](inputs)
	return assignment, err
}

func prove(circuitPath, witnessPath, keysPath string) error {
	usualGCPercent := debug.SetGCPercent(frugalGCPercent)
	system := groth16.NewCS(circuitCurve)
	if err := read(circuitPath, system); err != nil {
		return err
	}
	values, err := readWitness(witnessPath, circuitCurve)
	if err != nil {
		return err
	}
	keys := keyPair{verifying: groth16.NewVerifyingKey(circuitCurve), proving: groth16.NewProvingKey(circuitCurve)}
	if err := read(keysPath, keys); err != nil {
		return err
	}
	debug.FreeOSMemory()
	debug.SetGCPercent(usualGCPercent)

	peak := make(chan uint64)
	go offerPeakMemory(peak)
	started := time.Now()
	proof, err := groth16.Prove(system, keys.proving, values)
	if err != nil {
		return err
	}
	fmt.Println(time.Since(started).Nanoseconds(), <-peak)

	public, err := values.Public()
	if err != nil {
		return err
	}
	return groth16.Verify(proof, keys.verifying, public)
}

// offerPeakMemory samples what the runtime holds, as bench does for our side, until the peak is received.
func offerPeakMemory(to chan<- uint64) {
	classes := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	var peak uint64
	for {
		metrics.Read(classes)
		peak = max(peak, classes[0].Value.Uint64()-classes[1].Value.Uint64())
		select {
		case to <- peak:
			return
		case <-time.After(memorySampleInterval):
		}
	}
}

type keyPair struct {
	verifying groth16.VerifyingKey
	proving   groth16.ProvingKey
}

// ReadFrom reads the verifying key and then a dump of the proving key. It does not count the bytes.
func (k keyPair) ReadFrom(r io.Reader) (int64, error) {
	if _, err := k.verifying.ReadFrom(r); err != nil {
		return 0, err
	}
	return 0, k.proving.ReadDump(r)
}

func readWitness(path string, curve ecc.ID) (witness.Witness, error) {
	values, err := witness.New(curve.ScalarField())
	if err != nil {
		return nil, err
	}
	return values, read(path, values)
}

func read(path string, into io.ReaderFrom) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	if _, err := into.ReadFrom(bufio.NewReader(f)); err != nil {
		return fmt.Errorf("reading %s: %w", path, err)
	}
	return nil
}

func write(path string, value io.WriterTo) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = value.WriteTo(f)
	closeErr := f.Close()
	return errors.Join(err, closeErr)
}
