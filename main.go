// tfdev is one program for people who write Terraform and OpenTofu providers.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/tfdev/tfdev/cmd"
	"github.com/tfdev/tfdev/internal/proc"
)

// version is set by the release build.
var version string

func main() {
	os.Exit(cmd.Execute(signalContext(), version, os.Args[1:]))
}

// signalContext ends at the first signal, which lets a running apply finish.
// A later Ctrl+C asks the engine itself to stop, and one more ends tfdev.
func signalContext() context.Context {
	ctx, stop := context.WithCancel(context.Background())
	abort, insist := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// Dying of a closed pipe would take the engine along, in the middle of an apply.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		<-signals
		stop()
		// Only Ctrl+C insists: a closing terminal may send several other signals.
		for received := range signals {
			if received == os.Interrupt {
				break
			}
		}
		insist()
		signal.Reset(os.Interrupt)
	}()
	return proc.WithAbort(ctx, abort)
}
