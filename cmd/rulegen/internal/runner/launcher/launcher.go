// Package launcher is the main function of a program that "rulegen build" makes. Like the driver, it is
// compiled together with the user's package, so it may use only Go 1.24 and the standard library.
package launcher

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/batch"
)

const usage = `%[1]s has the rules of the service %[2]s.

Usage:

  %[1]s serve [flags]             answer HTTP requests
  %[1]s run [flags] RULE [file]   run a rule on JSON or CSV, as "rulegen run" does
  %[1]s version                   print the version of the rules

Add -h to a command for its flags.
`

// Main runs the command that the process's arguments name, and exits. handler is the variable of the
// service, and serve is the function Serve of the runtime's package service, whose import path differs
// between modules. Each of rules sets up one rule for the command run.
func Main[Handler any](service, version string, handler Handler,
	serve func(ctx context.Context, handler Handler, program string, args []string, stdout, stderr io.Writer) int, rules ...func() batch.Runnable) {
	name, command, args := filepath.Base(os.Args[0]), "", os.Args[1:]
	if len(args) > 0 {
		command, args = args[0], args[1:]
	}
	switch command {
	case "run":
		var runnable []batch.Runnable
		for _, setUp := range rules {
			runnable = append(runnable, setUp())
		}
		os.Exit(batch.RunCommand(name, args, runnable))
	case "serve":
		signal.Ignore(syscall.SIGPIPE) // a reader of the log that goes away must not end the service
		ctx, restore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		context.AfterFunc(ctx, restore) // a second signal ends the process at once
		os.Exit(serve(ctx, handler, name, args, os.Stdout, os.Stderr))
	case "version":
		fmt.Println(version)
	case "help", "-h", "-help", "--help":
		fmt.Printf(usage, name, service)
	default:
		fmt.Fprintf(os.Stderr, usage, name, service)
		os.Exit(2)
	}
}
