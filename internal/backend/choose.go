package backend

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/turnfold/turnfold/internal/msm/isa"
)

// kernelVariable is the environment variable that names a kernel, when the caller names none.
const kernelVariable = "TURNFOLD_KERNEL"

// cuda is the name that is kept for NVIDIA's GPUs, for which this program has no kernel.
const cuda = "cuda"

var (
	// ErrUnknown reports a name that is no kernel's.
	ErrUnknown = errors.New("unknown kernel")
	// ErrUnavailable reports a kernel that this program cannot run on this machine.
	ErrUnavailable = errors.New("unavailable kernel")
)

// Available returns the back ends that run here, fastest first. The last is portable.
var Available = sync.OnceValue(func() (backends []*Backend) {
	for _, set := range isa.Present() {
		backends = append(backends, newCPU(set))
	}
	return backends
})

// Names returns the names of the available back ends, fastest first.
func Names() (names []string) {
	for _, b := range Available() {
		names = append(names, b.Name)
	}
	return names
}

// Choose returns the back end of that name, in any letter case. With no name it returns
// the one that TURNFOLD_KERNEL names, or else the fastest.
func Choose(name string) (*Backend, error) {
	asked := strings.TrimSpace(name)
	source := ""
	if asked == "" {
		asked = strings.TrimSpace(os.Getenv(kernelVariable))
		source = " in " + kernelVariable
	}
	wanted := cmp.Or(strings.ToLower(asked), Names()[0])
	if i := slices.Index(Names(), wanted); i >= 0 {
		return Available()[i], nil
	}
	cause := ErrUnknown
	if wanted == cuda || slices.Contains(isa.All(), isa.Set(wanted)) {
		cause = ErrUnavailable
	}
	available := strings.Join(Names(), ", ")
	return nil, fmt.Errorf("%w %.40q%s: on this machine there is %s", cause, asked, source, available)
}
