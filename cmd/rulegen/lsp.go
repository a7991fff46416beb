package main

import (
	"context"
	"flag"
	"os"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/interrupt"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/lsp"
)

var lspCommand = &command{
	name:    "lsp",
	summary: "serve an editor, by the Language Server Protocol",
	help: `
Lsp is the language server for .rules files: errors as you type, quick fixes,
completion, hover, definition, references, symbols, formatting, colours and rename.
An editor starts it, and speaks to it on standard input and output. It writes no file.

Example, in Helix's languages.toml:

  [language-server.rulegen]
  command = "rulegen"
  args = ["lsp"]`,
	setup: func(*flag.FlagSet) func([]string) error {
		return func(args []string) error {
			if len(args) > 0 {
				return usagef("lsp takes no arguments")
			}
			return interrupt.Cancel(func(ctx context.Context) error { return lsp.Serve(ctx, os.Stdin, os.Stdout) })
		}
	},
}
