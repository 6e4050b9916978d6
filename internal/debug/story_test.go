package debug

import (
	"fmt"
	"net/rpc"
	"net/rpc/jsonrpc"
	"os"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfdev/tfdev/internal/e2e"
)

func TestStories(t *testing.T) {
	e2e.Run(t, e2e.Options{Commands: map[string]e2e.Command{
		"debugger": debugger, "kill-delve": killDelve,
		// address sets $ADDRESS to the one in stdout.
		"address": func(ts *testscript.TestScript, _ []string) { ts.Setenv("ADDRESS", address(ts)) },
	}})
}

func address(ts *testscript.TestScript) string {
	return regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(ts.ReadFile("stdout"))
}

// kill-delve kills the story's Delve, and leaves it no time to clean up.
func killDelve(ts *testscript.TestScript, _ []string) {
	for _, pid := range e2e.ProcessesIn(ts.MkAbs(".")) {
		if name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid)); string(name) == "dlv\n" {
			e2e.Kill(pid)
			return
		}
	}
	ts.Fatalf("no Delve is running")
}

// debugger FUNCTION VARIABLE attaches to the address in stdout as an editor does, and stops in the
// function. It prints where it stopped and the variable's value there, and then lets the provider go on.
func debugger(ts *testscript.TestScript, args []string) {
	delve, err := jsonrpc.Dial("tcp", address(ts))
	ts.Check(err)
	ts.Defer(func() { _ = delve.Close() })
	type object = map[string]any
	var reply struct {
		State struct {
			CurrentThread struct {
				File     string
				Function struct{ Optimized bool }
			}
		}
		Variable struct{ Value string }
	}
	ts.Check(delve.Call("RPCServer.CreateBreakpoint", object{"Breakpoint": object{"functionName": args[0]}}, &object{}))
	ts.Check(delve.Call("RPCServer.Command", object{"name": "continue"}, &reply))
	ts.Check(delve.Call("RPCServer.Eval", object{"Scope": object{"GoroutineID": -1}, "Expr": args[1]}, &reply))
	thread := reply.State.CurrentThread
	fmt.Fprintf(ts.Stdout(), "%s optimised=%v %s=%s\n",
		thread.File, thread.Function.Optimized, args[1], reply.Variable.Value)
	ts.Check(delve.Call("RPCServer.ClearBreakpoint", object{"Id": 1}, &object{}))
	delve.Go("RPCServer.Command", object{"name": "continue"}, &object{}, make(chan *rpc.Call, 1))
}
