// Package hugepage allocates large arrays that ask the system for huge pages.
//
// Go does not ask, and many Linux systems give them only on request. With 4 KB
// pages, a key of a gigabyte takes a quarter of a million faults to load, and nearly
// every visit to a bucket misses the TLB.
package hugepage

import "unsafe"

// pageSize is the size of a huge page.
const pageSize = 2 << 20

// Make is make([]T, n), in memory that the garbage collector owns as usual.
func Make[T any](n int) []T {
	s := make([]T, n)
	start := unsafe.Pointer(unsafe.SliceData(s))
	memory := unsafe.Slice((*byte)(start), n*int(unsafe.Sizeof(s[0])))
	// Only the whole huge pages that lie within the array can be asked for.
	toFirstPage := int(-uintptr(start) % pageSize)
	pages := (len(memory) - toFirstPage) / pageSize
	if pages > 0 {
		advise(memory[toFirstPage:][:pages*pageSize])
	}
	return s
}
