package affine

import (
	"runtime"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"

	"github.com/turnfold/turnfold/internal/msm/narrow"
)

// prefersNarrowLimbs holds where gnark-crypto's products of whole words are emulated. A browser
// proves only actions, so only their curve has such adders.
const prefersNarrowLimbs = runtime.GOARCH == "wasm"

func narrowG1() Adder[bls12377.G1Affine] {
	return new(portable[bls12377.G1Affine, narrow.Fp, *narrow.Fp])
}

func narrowG2() Adder[bls12377.G2Affine] {
	return new(portable[bls12377.G2Affine, narrow.Fp2, *narrow.Fp2])
}
