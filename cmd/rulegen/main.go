// Rulegen compiles the regexes, business rules and dialogue flows of .rules files to plain Go.
//
// Run "rulegen help" for its commands.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/batch"
	"github.com/rulegen/rulegen/frontend/diag"
)

// A command is a subcommand of rulegen, such as generate or check.
type command struct {
	name      string
	arguments string // as the usage line shows them
	summary   string // for the list of commands
	help      string // paragraphs, ending with examples
	// setup declares the flags and returns the function that runs once they are parsed.
	setup func(flags *flag.FlagSet) func(args []string) error
}

// commands lists the subcommands in the order of the help text. The first is the default.
var commands = []*command{
	generateCommand,
	checkCommand,
	serveCommand,
	runCommand,
	diffCommand,
	evalCommand,
	buildCommand,
	inspectCommand,
	adoptCommand,
	recordCommand,
	fmtCommand,
	lspCommand,
	versionCommand,
}

const (
	exitFailure = 1 // errors in the input, or stale output
	exitUsage   = 2
)

// A usageError is a wrong command line.
type usageError string

func (e usageError) Error() string { return string(e) }

func usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// errReported makes a command exit with failure without printing anything, for an error that the
// command has already printed.
var errReported = errors.New("failed")

// A commandFailure makes rulegen exit with the status of a command that it ran for the user.
type commandFailure struct {
	status int
	also   error // rulegen's own error, or nil
}

func (f commandFailure) Error() string { return fmt.Sprint("exit status ", f.status) }

func main() { os.Exit(dispatch(os.Args[1:])) }

// dispatch runs the command that args name and returns the exit status.
func dispatch(args []string) int {
	if len(args) > 0 && slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		if len(args) == 1 {
			printOverview()
			return 0
		}
		if commandNamed(args[1]) == nil {
			return exitStatus(commands[0], unknownCommand(args[1]))
		}
		args = []string{args[1], "-h"}
	}
	cmd := commands[0]
	if len(args) > 0 {
		if named := commandNamed(args[0]); named != nil {
			cmd, args = named, args[1:]
		} else if args[0] == "-version" || args[0] == "--version" {
			cmd, args = versionCommand, args[1:]
		} else if _, err := os.Stat(args[0]); err != nil && args[0] != "work" && !strings.ContainsAny(args[0], `-./\`) {
			return exitStatus(cmd, unknownCommand(args[0]))
		}
	}
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	run := cmd.setup(flags)
	args, err := batch.ParseFlags(flags, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		printHelp(cmd, flags)
		return 0
	case err != nil:
		return exitStatus(cmd, usageError(err.Error()))
	}
	if cmd != fmtCommand && cmd != versionCommand && cmd != recordCommand { // record first saves the environment for its command
		adjustGoEnv(cmd == runCommand || cmd == diffCommand || cmd == evalCommand || cmd == serveCommand)
	}
	return exitStatus(cmd, run(args))
}

func commandNamed(name string) *command {
	if i := slices.IndexFunc(commands, func(c *command) bool { return c.name == name }); i >= 0 {
		return commands[i]
	}
	return nil
}

func unknownCommand(name string) error {
	var names []string
	for _, cmd := range commands {
		names = append(names, cmd.name)
	}
	if near := diag.Nearest(name, names); near != "" {
		return usagef("%s is not a command or a folder; did you mean %s?", name, near)
	}
	return usagef("%s is not a command or a folder", name)
}

// exitStatus prints the error that cmd returned, if any, and returns the process's exit status.
func exitStatus(cmd *command, err error) int {
	var usage usageError
	var problems diag.List
	var failure commandFailure
	switch {
	case err == nil:
		return 0
	case errors.As(err, &failure):
		exitStatus(cmd, failure.also)
		return failure.status
	case errors.As(err, &usage):
		topic := " " + cmd.name
		if cmd == commands[0] {
			topic = ""
		}
		fmt.Fprintf(os.Stderr, "rulegen: %s\nRun \"rulegen help%s\" for usage.\n", usage, topic)
		return exitUsage
	case errors.As(err, &problems):
		problems.Print(os.Stderr)
	case !errors.Is(err, errReported):
		fmt.Fprintf(os.Stderr, "rulegen: %v\n", err)
	}
	return exitFailure
}

func printOverview() {
	fmt.Print(`Rulegen compiles the regexes, rules and flows of .rules files to plain Go.

Usage:

  rulegen [packages]            the same as "rulegen generate"
  rulegen COMMAND [arguments]

Commands:

`)
	for _, cmd := range commands {
		fmt.Printf("  %-10s %s\n", cmd.name, cmd.summary)
	}
	fmt.Print(`
Examples:

  rulegen                       compile the .rules files in this folder
  rulegen check ./...           in CI: fail if any output is out of date
  rulegen help COMMAND          the flags and examples of a command

The exit status is 0, or 1 for errors in the input or stale output, or 2 for wrong usage.
`)
}

func printHelp(cmd *command, flags *flag.FlagSet) {
	fmt.Printf("Usage: %s\n\n%s\n", strings.TrimSpace("rulegen "+cmd.name+" "+cmd.arguments), strings.TrimSpace(cmd.help))
	var defaults strings.Builder
	flags.SetOutput(&defaults)
	flags.PrintDefaults()
	if defaults.Len() > 0 {
		fmt.Printf("\nFlags:\n\n%s", &defaults)
	}
}
