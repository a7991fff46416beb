package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/serve"
)

var serveCommand = &command{
	name:      "serve",
	arguments: "[flags] [folder]",
	summary:   "edit and try the module's rules on a local page",
	help: `
Serve opens a page for editing the .rules files and tables of the module that
holds this folder, and for trying cases, regexes and flows on them. It runs
until it is interrupted.

The page compiles and runs code, so it is only for this computer, and needs the
key in the printed address. Do not share that.

Examples:

  rulegen serve
  rulegen serve -no-browser -port 8700 ~/shop`,
	setup: func(flags *flag.FlagSet) func([]string) error {
		var config serve.Config
		noBrowser := flags.Bool("no-browser", false, "only print the address")
		flags.IntVar(&config.Port, "port", 0, "listen on this `port` of 127.0.0.1 (default: one that stays the same for a module, if it is free)")
		flags.DurationVar(&config.Timeout, "timeout", serve.DefaultTimeout, "stop a case that runs longer than this")
		return func(args []string) error {
			if len(args) > 1 {
				return usagef("serve takes at most one folder")
			} else if config.Timeout <= 0 {
				return usagef("-timeout must be more than 0")
			}
			server, err := serve.Listen(append(args, ".")[0], config)
			if err != nil {
				return err
			}
			fmt.Println(server.Address())
			fmt.Fprintln(os.Stderr, "The rules are on the page at this address. Press Ctrl+C to stop.")
			if !*noBrowser {
				go openBrowser(server.OneTimeAddress())
			}
			return interruptibly(func(ctx context.Context) error { return server.Run(ctx) })
		}
	},
}

func openBrowser(address string) {
	cmd := exec.Command("xdg-open", address)
	switch runtime.GOOS {
	case "darwin":
		cmd = exec.Command("open", address)
	case "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", address)
	}
	err := cmd.Run()
	if err != nil {
		fmt.Fprintln(os.Stderr, "No browser could be opened, so paste the address into one.")
	}
}
