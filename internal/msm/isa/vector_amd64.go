//go:build !purego

package isa

import "golang.org/x/sys/cpu"

func vectorSets() (sets []Set) {
	x86 := &cpu.X86
	if x86.HasAVX512IFMA && x86.HasAVX512VBMI2 && x86.HasAVX512DQ && x86.HasAVX512VL {
		sets = append(sets, IFMA)
	}
	if x86.HasAVX2 && x86.HasFMA {
		sets = append(sets, AVX2)
	}
	return sets
}
