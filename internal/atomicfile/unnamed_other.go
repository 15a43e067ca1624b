//go:build !linux

package atomicfile

var createUnnamed = createNamed
