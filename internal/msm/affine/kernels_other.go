//go:build !amd64 || purego

package affine

import (
	fp377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
	fp761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fp"
)

// This build has no assembly.
var (
	kernelsFp377, kernelsFp377Squared kernels[fp377.Element]
	kernelsFp761                      kernels[fp761.Element]
)
