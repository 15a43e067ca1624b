package keys

import "github.com/turnfold/turnfold/internal/backend"

// A kernel is the arithmetic that keys and proofs are made with. All give the same results.
var (
	// ErrUnknownKernel reports a name that is no kernel's.
	ErrUnknownKernel = backend.ErrUnknown
	// ErrUnavailableKernel reports a kernel that this program cannot run on this machine.
	ErrUnavailableKernel = backend.ErrUnavailable
)

// Kernels returns the names of the kernels that run here, fastest first.
func Kernels() []string { return backend.Names() }

// ChooseKernel returns the name of the kernel that [Options.Kernel] would stand for.
func ChooseKernel(name string) (string, error) {
	kernel, err := backend.Choose(name)
	if err != nil {
		return "", err
	}
	return kernel.Name, nil
}
