package arith

import (
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/internal/sponge"
)

// Compress hashes two or more inputs, at 315 constraints for the first four and for each
// three more. It is cheaper than [Tag.Hash], but takes in neither a tag nor the number of
// inputs. So it is only for a place in a tree whose shape the circuit fixes.
func Compress(inputs ...Value) Value {
	digest := inputs[0]
	for rest := inputs[1:]; len(rest) > 0; {
		block := [sponge.CompressionWidth]Value{digest}
		taken := copy(block[1:], rest)
		rest = rest[taken:]
		digest = compressBlock(block)
	}
	return digest
}

func compressBlock(block [sponge.CompressionWidth]Value) Value {
	if c := circuitOf(block[:]...); c != nil {
		var wires [sponge.CompressionWidth]frontend.Variable
		for i, v := range block {
			wires[i] = v.Variable()
		}
		return c.value(sponge.Compress(c.api, wires))
	}
	var known [sponge.CompressionWidth]fr.Element
	for i, v := range block {
		known[i] = v.known
	}
	return Value{known: sponge.NativeCompress(known)}
}
