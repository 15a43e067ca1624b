package backend

import (
	"context"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	fr377 "github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	fr761 "github.com/consensys/gnark-crypto/ecc/bw6-761/fr"

	"github.com/turnfold/turnfold/internal/msm"
	"github.com/turnfold/turnfold/internal/msm/isa"
	"github.com/turnfold/turnfold/internal/msm/ntt"
)

// newCPU returns the back end of an instruction set that is present.
func newCPU(set isa.Set) *Backend {
	return &Backend{
		Name: string(set),
		bls12377: Curve[fr377.Element, bls12377.G1Affine, bls12377.G2Affine]{
			G1:        onCPU(msm.BLS12377G1(set)),
			G2:        onCPU(msm.BLS12377G2(set)),
			NewDomain: func(n int) Domain[fr377.Element] { return ntt.BLS12377(n, set) },
		},
		bw6761: Curve[fr761.Element, bw6761.G1Affine, bw6761.G2Affine]{
			G1:        onCPU(msm.BW6761G1(set)),
			G2:        onCPU(msm.BW6761G2(set)),
			NewDomain: func(n int) Domain[fr761.Element] { return ntt.BW6761(n, set) },
		},
	}
}

// A cpuGroup is a [Group] that runs on the processor.
type cpuGroup[P any, S comparable] struct{ msm.Group[P, S] }

func onCPU[P any, S comparable](g msm.Group[P, S]) Group[P, S] { return cpuGroup[P, S]{g} }

// Prepare has nothing to do, since the adders read points where they are.
func (g cpuGroup[P, S]) Prepare(points msm.Multiples[P]) Bases[P, S] {
	return cpuBases[P, S]{g.Group, points}
}

func (g cpuGroup[P, S]) MultiplyBase(ctx context.Context, base P, lists [][]S, opts msm.Options) ([][]P, error) {
	count := 0
	for _, list := range lists {
		count += len(list)
	}
	table, err := g.NewTable(ctx, base, count, opts)
	if err != nil {
		return nil, err
	}
	points := make([][]P, len(lists))
	for i, list := range lists {
		points[i], err = table.Mul(ctx, list)
		if err != nil {
			return nil, err
		}
	}
	return points, nil
}

type cpuBases[P any, S comparable] struct {
	group  msm.Group[P, S]
	points msm.Multiples[P]
}

func (b cpuBases[P, S]) MultiExp(ctx context.Context, scalars []S, opts msm.Options) (P, error) {
	return b.group.MultiExp(ctx, b.points, scalars, opts)
}
