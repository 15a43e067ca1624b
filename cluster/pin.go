//go:build pin

package cluster

// Pebble's dependencies ask for a genproto from before it was split into modules, and
// Temporal's for the parts. A module that imports both then finds some packages twice,
// and cannot be tidied. This file is never built. It keeps a later genproto in go.mod.
import _ "google.golang.org/genproto/protobuf/field_mask"
