//go:build !amd64 || purego

package isa

func vectorSets() []Set { return nil }
