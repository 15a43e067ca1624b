package browser

import (
	"context"
	"runtime/debug"
	"syscall/js"

	"github.com/turnfold/turnfold/browser/internal/calls"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
)

// hostName is the global in which worker.js leaves the functions that the engine may call.
const hostName = "turnfoldHost"

const gcPercent = 300

// Main serves JavaScript's calls for these games, and never returns.
func Main(first *rules.Game, more ...*rules.Game) {
	// The heap is small and the rules make much garbage, which one thread must stop to collect.
	debug.SetGCPercent(gcPercent)
	outside := js.Global().Get(hostName)
	engine := calls.New(append(game.Games{first}, more...), host{outside})
	call := js.FuncOf(func(_ js.Value, args []js.Value) any {
		name, request, resolve, reject := callOf(args)
		// A call may wait for JavaScript, which cannot run until this function has returned.
		go func() {
			answer, failure := engine.Call(context.Background(), name, request)
			if failure != nil {
				reject.Invoke(failure.Code, failure.Message)
				return
			}
			resolve.Invoke(string(answer))
		}()
		return nil
	})
	outside.Call("ready", call)
	select {}
}

func callOf(args []js.Value) (name string, request []byte, resolve, reject js.Value) {
	return args[0].String(), []byte(args[1].String()), args[2], args[3]
}
