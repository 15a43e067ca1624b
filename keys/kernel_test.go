package keys

import "testing"

func TestKernelIsChosenByNameThenEnvironmentThenSpeed(t *testing.T) {
	fastest := Kernels()[0]
	for _, c := range []struct{ name, environment, want string }{
		{"", "", fastest},
		{"", "portable", "portable"},
		{"", " Portable\r", "portable"},
		{fastest, "portable", fastest},
		{"PORTABLE", "nonsense", "portable"},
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
	_, err = must(Open(home, Local, Options{Kernel: "avx3"})).Ensure(t.Context(), fold)
	wantError(t, err, ErrUnknownKernel, "avx3")
	must(open(home, Local).Verifier().Key(leaf.Name))
}

func TestKeysOfOneKernelProveOnAnother(t *testing.T) {
	for _, maker := range Kernels() {
		home := t.TempDir()
		must(must(Open(home, Local, Options{Kernel: maker})).Ensure(t.Context(), fold))
		for _, prover := range Kernels() {
			s := must(Open(home, Local, Options{Kernel: prover}))
			proveAndVerify(t, s, s.Verifier(), fold)
		}
	}
}
