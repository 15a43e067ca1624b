//go:build !purego

package affine

import (
	fp377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fp"
	fp761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fp"

	"github.com/turnfold/turnfold/internal/msm/isa"
)

var (
	kernelsFp377        = kernels[fp377.Element]{isa.IFMA: kernelFp377IFMA, isa.AVX2: kernelFp377AVX2}
	kernelsFp377Squared = kernels[fp377.Element]{isa.IFMA: kernelFp377SquaredIFMA, isa.AVX2: kernelFp377SquaredAVX2}
	kernelsFp761        = kernels[fp761.Element]{isa.IFMA: kernelFp761IFMA, isa.AVX2: kernelFp761AVX2}
)
