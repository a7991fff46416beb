package batch

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
)

// A Runnable is a rule or rule set that a built program can run.
type Runnable struct {
	Description string // the JSON of a [Description]
	Session     *driver.Session

	// Fast and Full are instrumented functions, in the form that [driver.Session.ServeRule] describes.
	// Fast reports only which rules fire, and may be nil. Full also reports each step, and checks for missing facts.
	Fast, Full any
}

// The exit statuses of [RunCommand], which are those of rulegen.
const (
	exitFailure = 1
	exitUsage   = 2
)

// RunCommand is the run command of a built program. It returns the exit status.
// program is the program's name, for messages, and args are the arguments after "run".
func RunCommand(program string, args []string, rules []Runnable) int {
	descriptions, names := make([]Description, len(rules)), make([]string, len(rules))
	for i, rule := range rules {
		_ = json.Unmarshal([]byte(rule.Description), &descriptions[i]) // cannot fail: rulegen wrote it
		names[i] = descriptions[i].Name
	}
	var o Options
	flags := flag.NewFlagSet("run", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	o.DefineFlags(flags)
	args, err := ParseFlags(flags, args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Printf("Usage: %s run [flags] NAME [file]\n\nRuns a rule on the JSON values of a file or standard input, or on the rows of a CSV file.\n"+
			"NAME is one of: %s\n\nFlags:\n\n", program, strings.Join(names, ", "))
		flags.SetOutput(os.Stdout)
		flags.PrintDefaults()
		return 0
	} else if err == nil && len(args) != 1 && len(args) != 2 {
		err = errors.New("run takes the name of a rule, and at most one file")
	}
	if err = cmp.Or(err, o.Check()); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\nRun \"%[1]s run -h\" for usage.\n", program, err)
		return exitUsage
	}

	i := slices.Index(names, args[0])
	if i < 0 {
		fmt.Fprintf(os.Stderr, "%s: no rule here is named %s; the rules are %s\n", program, args[0], strings.Join(names, ", "))
		return exitFailure
	}
	failed, err := o.runInProcess(&descriptions[i], rules[i], append(args, "-")[1])
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", program, err)
	}
	if err != nil || failed {
		return exitFailure
	}
	return 0
}

// runInProcess prints the answers of rule, which d describes, to the file at path, or to standard input for "-".
// failed says that some answer was an error, which has been printed.
func (o *Options) runInProcess(d *Description, rule Runnable, path string) (failed bool, err error) {
	file := os.Stdin
	if path != "-" {
		o.Facts.Name = path
		file, err = os.Open(path)
		if err != nil {
			return false, err
		}
		defer file.Close()
	}
	o.Facts.Data, o.Facts.Typed = file, isTerminal(file)
	if o.Facts.Typed && d.Params > 0 {
		fmt.Fprintf(os.Stderr, "note: type the input for %s, a line at a time\n", d.Name)
	}
	printer := o.NewPrinter(os.Stdout, os.Stderr)
	// What the user's Go prints shares a pipe with the replies, as it does when the driver is a process of
	// its own. The client sorts the two apart, so that nothing is printed in the middle of an answer.
	fromDriver, replies, err := os.Pipe()
	if err != nil {
		return false, err
	}
	os.Stdout = replies
	if o.Explain || o.Cover { // Fast has an index, which skips rules and evaluates called rule sets ahead of need
		rule.Fast = nil
	}
	client := driver.NewClient(rule.Session.StartRule(rule.Fast, rule.Full, replies), fromDriver, o.Printed(printer))
	err = o.Print(d, client.Ask, printer, func(int) {})
	return printer.Failed, cmp.Or(err, printer.Out.Flush())
}

// isTerminal reports whether file is a character device other than the null device, which is as near as the
// standard library comes to recognizing a terminal.
func isTerminal(file *os.File) bool {
	info, err := file.Stat()
	null, _ := os.Stat(os.DevNull)
	return err == nil && info.Mode()&os.ModeCharDevice != 0 && !os.SameFile(info, null)
}
