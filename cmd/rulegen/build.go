package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/interrupt"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
)

var buildCommand = &command{
	name:      "build",
	arguments: "[-o FILE] NAME",
	summary:   "make a program from a service of this folder",
	help: `
Build compiles this folder's .rules files as they are now, and makes one program
from the service NAME. The program needs neither Go nor the rules. It is for the
system that GOOS and GOARCH name, and has these commands:

  FILE serve [-listen ADDRESS]   answer HTTP requests, by default on 127.0.0.1:8080
  FILE run RULE [file]           "rulegen run" for the rules of the service
  FILE version                   print the version of the rules

Examples:

  rulegen build -o pricing Pricing && ./pricing serve
  GOOS=linux GOARCH=arm64 CGO_ENABLED=0 rulegen build Pricing`,
	setup: func(flags *flag.FlagSet) func([]string) error {
		output := flags.String("o", "", "the `file` to write, or a folder for it; by default, the service's name in lower case")
		return func(args []string) error {
			if len(args) != 1 {
				return usagef("build takes the name of one service")
			}
			progress := startProgress()
			defer progress.stop()
			return interrupt.Cancel(func(ctx context.Context) error {
				subject, err := findDeclaration(ctx, args[0], pipeline.Options{Progress: progress.set})
				if err != nil {
					return err
				}
				path, err := programPath(ctx, *output, args[0])
				if err != nil {
					return err
				}
				return runner.Release(ctx, subject, path)
			})
		}
	},
}

// programPath returns the absolute path of the program for a service, given the flag -o, which may be empty or name a folder.
func programPath(ctx context.Context, output, service string) (string, error) {
	if output == "" || isFolder(output) || os.IsPathSeparator(output[len(output)-1]) {
		suffix, err := exec.CommandContext(ctx, "go", "env", "GOEXE").Output()
		if err != nil {
			return "", fmt.Errorf("go env: %w", err)
		}
		output = filepath.Join(output, strings.ToLower(service)+strings.TrimSpace(string(suffix)))
	}
	if isFolder(output) {
		return "", fmt.Errorf("%s is a folder; name the program with -o", output)
	}
	return filepath.Abs(output)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
