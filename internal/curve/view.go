package curve

import "reflect"

// FieldOf returns a pointer to a field of the struct that owner points to, whether it is
// exported or not. Further names lead into nested structs. It panics unless the field
// exists and has T's underlying type, so any test of a view notices a change in gnark.
//
// It is too slow for an inner loop: make a view once, and keep it.
func FieldOf[T any](owner any, names ...string) *T {
	field := reflect.ValueOf(owner).Elem()
	for _, name := range names {
		field = field.FieldByName(name)
	}
	pointer := reflect.NewAt(field.Type(), field.Addr().UnsafePointer())
	return pointer.Convert(reflect.TypeFor[*T]()).Interface().(*T)
}
