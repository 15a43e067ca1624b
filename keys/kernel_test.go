package keys

import "testing"

func openOnKernel(home, kernel string) *Set { return must(Open(home, Local, Options{Kernel: kernel})) }

func TestKernelIsChosenByNameThenEnvironmentThenSpeed(t *testing.T) {
	fastest := Kernels()[0]
	for _, c := range []struct{ name, environment, want string }{
		{want: fastest},
		{environment: "portable", want: "portable"},
		{environment: " Portable\r", want: "portable"},
		{name: fastest, environment: "portable", want: fastest},
		{name: "PORTABLE", environment: "nonsense", want: "portable"},
	} {
		t.Setenv("TURNFOLD_KERNEL", c.environment)
		if got := must(ChooseKernel(c.name)); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestWrongKernelStopsProvingButNotVerifying(t *testing.T) {
	home := newHome(t, leaf)
	t.Setenv("TURNFOLD_KERNEL", "cuda")
	_, err := open(home, Local).Prover(t.Context(), leaf)
	wantError(t, err, ErrUnavailableKernel, "cuda", "TURNFOLD_KERNEL", "portable")
	_, err = openOnKernel(home, "avx3").Ensure(t.Context(), fold)
	wantError(t, err, ErrUnknownKernel, "avx3")
	must(open(home, Local).Verifier().Key(leaf.Name))
}

func TestKeysOfOneKernelProveOnAnother(t *testing.T) {
	for _, maker := range Kernels() {
		home := t.TempDir()
		must(openOnKernel(home, maker).Ensure(t.Context(), fold))
		for _, prover := range Kernels() {
			s := openOnKernel(home, prover)
			proveAndVerify(t, s, s.Verifier(), fold)
		}
	}
}
