//go:build unix

package main_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/action"
)

// killUntilDone kills a command at random moments, which come later and later, until
// one run finishes. It calls check after each kill.
func killUntilDone(t *testing.T, seed uint64, command func() *exec.Cmd, check func()) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	for limit := 50 * time.Millisecond; ; limit *= 2 {
		cmd := command()
		stderr := new(bytes.Buffer)
		cmd.Stderr = stderr
		if cmd.Start() != nil {
			t.Fatal("it did not start")
		}
		timer := time.AfterFunc(limit/2+time.Duration(random.Int64N(int64(limit/2))), func() { _ = cmd.Process.Kill() })
		err := cmd.Wait()
		timer.Stop()
		if err == nil {
			return
		} else if cmd.ProcessState.Exited() {
			t.Fatalf("with seed %d, a run after a kill failed: %s", seed, stderr)
		}
		check()
	}
}

// startUntil starts a command, and returns once it has logged a line with the text.
func startUntil(t *testing.T, cmd *exec.Cmd, text string) {
	t.Helper()
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if strings.Contains(lines.Text(), text) {
			return
		}
	}
	t.Fatalf("%v never logged %q", cmd.Args, text)
}

func TestProveExcludesOthersAndResumesAfterAKill(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.expect(0, "simulate --actions 6 -o match.json")

	first := d.command("prove match.json -o proof.json")
	startUntil(t, first, "Folding")
	// Stopped, it holds the store for however long the others take to start.
	d.check(first.Process.Signal(syscall.SIGSTOP))
	for _, rival := range []string{"prove match.json -o proof.json", "list", "prune", serveLine} {
		d.expect(3, rival+" --json", `"store_locked"`, "use another --home")
	}
	d.expect(0, "replay match.json")
	if first.Process.Kill() != nil || first.Wait() == nil {
		t.Fatal("it was not killed")
	}
	if _, err := os.Stat(filepath.Join(d.dir, "proof.json")); err == nil {
		t.Error("a killed run left a proof file")
	}

	d.expect(0, "prove match.json -o proof.json --json", `"leaves": 6,`, `"reused": 6,`)
	d.expect(0, "verify proof.json")
}

// onSmallDisk limits the size of a command's files, which stands in for a disk that
// fills. The limit on processor time ends a program that tries again for ever.
func (d desk) onSmallDisk(cmd *exec.Cmd) *exec.Cmd {
	limited := exec.CommandContext(d.Context(), "sh", append([]string{"-c", `ulimit -f 32; ulimit -t 120; exec "$@"`, "sh"}, cmd.Args...)...)
	limited.Dir = cmd.Dir
	limited.Env = cmd.Env
	return limited
}

func (d desk) expectFullDisk(cmd *exec.Cmd, out string) {
	d.Helper()
	if cmd.ProcessState.ExitCode() != 3 || !strings.Contains(out, "too large") || strings.Contains(out, "goroutine") {
		d.Errorf("%v: status %d: %s", cmd.Args, cmd.ProcessState.ExitCode(), out)
	}
}

func TestWritesThatFail(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.expect(0, "simulate --actions 200 -o match.json")
	d.expect(0, "prove match.json --action 1")
	before := d.read("match.json")
	for _, cmd := range []*exec.Cmd{
		d.command("simulate --actions 201 -o match.json"),
		d.command("prove match.json --action 2 -o proof.json"),
		desk{t, d.dir, "new"}.command("setup --game wolf"),
	} {
		cmd = d.onSmallDisk(cmd)
		out, _ := cmd.CombinedOutput()
		d.expectFullDisk(cmd, string(out))
	}
	if !bytes.Equal(before, d.read("match.json")) {
		t.Error("a failed write damaged the file that it was to replace")
	}
	desk{t, d.dir, "new"}.expect(0, "keys list", "no keys yet")
	d.expect(0, "prove match.json --action 2 -o proof.json")
	if list := d.expect(0, "list"); strings.Count(list, "arena") != 2 {
		t.Errorf("the store has:\n%s", list)
	}
}

func TestServeStopsOnAFullDiskAndKeepsWhatItAcknowledged(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	// Each competition is then a row of some 5 KB.
	roster := "name,key\n"
	for i := range 32 {
		key, err := action.GenerateKey(rand.NewChaCha8([32]byte{byte(i)}))
		d.check(err)
		roster += fmt.Sprintf("%080d,%s\n", i, key.Public())
	}
	d.write("roster.csv", roster)
	create := func(n int) string { return fmt.Sprintf("competition create cup%d --roster roster.csv --no-referee", n) }

	// The first competition needs keys, which would not fit on the small disk.
	roomy, _ := d.serve()
	d.expect(0, create(1000))
	d.check(errors.Join(roomy.Process.Signal(os.Interrupt), roomy.Wait()))

	// A competition needs fold/17, whose keys would fill the small disk by themselves.
	d.expect(0, "setup --max-actions 23")
	server := d.onSmallDisk(d.command(serveLine))
	created := 0
	d.listen(server)
	for ; ; created++ {
		cmd := d.command(create(created))
		out, err := cmd.CombinedOutput()
		if created > 0 && cmd.ProcessState.ExitCode() == 3 {
			break
		} else if err != nil || created == 100 {
			t.Fatalf("after %d writes the disk is not full: %s", created, out)
		}
	}
	_ = server.Wait() // its status is judged next
	d.expectFullDisk(server, fmt.Sprint(server.Stderr))

	d.serve()
	for n := range created {
		d.expect(0, fmt.Sprint("competition show cup", n))
	}
	d.expect(0, create(created+1))
}

// Several processes of one home are asked for different moves at once.
func TestOneHomeSignsOneAction(t *testing.T) {
	t.Parallel()
	_, turnfold := newHome(t)
	setup, _ := filepath.Abs("../../examples/duel.json")
	succeed(t, turnfold("match", "new", "--as", "red", "--setup", setup, "-o", "m.json"))
	succeed(t, turnfold("match", "join", "m.json", "--as", "blue"))
	var rivals []*exec.Cmd
	for x := range 4 {
		rivals = append(rivals, turnfold("match", "act", "m.json", "--as", "red", "move", "piece=1", fmt.Sprint("x=30", x), "y=130", "-o", "next.json"))
		if err := rivals[x].Start(); err != nil {
			t.Fatal(err)
		}
	}
	signed := 0
	for _, cmd := range rivals {
		if cmd.Wait() == nil {
			signed++
		}
	}
	if signed != 1 {
		t.Errorf("%d different actions were signed at one position", signed)
	}
}

func TestCrashLosesNoSecretAndFilesHoldNone(t *testing.T) {
	t.Parallel()
	home, turnfold := newHome(t)
	succeed(t, turnfold("match", "new", "--as", "red", "--game", "compass", "-o", "m.json"))
	succeed(t, turnfold("match", "join", "m.json", "--as", "blue"))
	const row = "SWSEE"
	hide := func() *exec.Cmd {
		return turnfold("match", "act", "m.json", "--as", "red", "hide", "grid="+row+",NNEEE,NNESS,WWWSS,WWWSS")
	}
	killUntilDone(t, 1, hide, func() { succeed(t, turnfold("match", "show", "m.json")) })
	public := succeed(t, hide())
	if shown := succeed(t, turnfold("match", "show", "m.json", "--as", "red")); !bytes.Contains(shown, []byte("↓  ←  ↓")) {
		t.Errorf("the secret is lost:\n%s", shown)
	}

	succeed(t, turnfold("prove", "m.json", "--action", "1", "-o", "proof.json"))
	secrets := []string{row}
	records, _ := filepath.Glob(filepath.Join(home, "matches", "*", "*.json"))
	for _, path := range records {
		var record struct {
			Seed action.Seed `json:"seed"`
		}
		text, _ := os.ReadFile(path)
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || json.Unmarshal(text, &record) != nil {
			t.Fatalf("%s is not a private record", path)
		}
		secrets = append(secrets, fmt.Sprintf("%x", record.Seed[:]), record.Seed.Salt(1).String())
	}
	for _, name := range []string{"m.json", "proof.json"} {
		text, _ := os.ReadFile(filepath.Join(home, name))
		public = append(public, text...)
	}
	for _, secret := range secrets {
		if len(secrets) != 5 || strings.Contains(string(public), secret) {
			t.Errorf("of %d secrets, one is public", len(secrets))
		}
	}
}
