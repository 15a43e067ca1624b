//go:build !amd64 || purego

package ntt

import (
	fr377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	fr761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"
)

// This build has no assembly.
var (
	kernels253 kernels[fr377.Element]
	kernels377 kernels[fr761.Element]
)
