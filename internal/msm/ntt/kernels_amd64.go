//go:build !purego

package ntt

import (
	fr377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	fr761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"

	"github.com/turnfold/turnfold/internal/msm/isa"
)

var (
	kernels253 = kernels[fr377.Element]{isa.IFMA: kernel253IFMA, isa.AVX2: kernel253AVX2}
	kernels377 = kernels[fr761.Element]{isa.IFMA: kernel377IFMA, isa.AVX2: kernel377AVX2}
)
