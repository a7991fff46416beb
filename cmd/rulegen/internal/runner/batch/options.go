package batch

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
)

// Options are the input and the flags of a run.
type Options struct {
	JSON, CSV, Cover, Explain, Parallel bool
	Facts                               Facts
}

// DefineFlags adds the flags that set the fields of o.
func (o *Options) DefineFlags(flags *flag.FlagSet) {
	flags.BoolVar(&o.JSON, "json", false, "print a JSON object for each result")
	flags.BoolVar(&o.CSV, "csv", false, "print each input row with its results beside it, as CSV")
	flags.BoolVar(&o.Cover, "cover", false, "count how often each rule fired, and list those that never did")
	flags.BoolVar(&o.Explain, "explain", false, "list each rule tried, with the clause that failed, and the lets and calls on the way")
	flags.BoolVar(&o.Parallel, "parallel", false, "use all cores even if the rules call your Go, which must then be safe for concurrent use")
	o.Facts.DefineFlags(flags)
}

// Check returns an error if o has flags that do not go together.
func (o *Options) Check() error {
	switch {
	case o.CSV && (o.JSON || o.Cover || o.Explain):
		return errors.New("-csv does not go with -json, -cover or -explain")
	case o.Cover && o.Explain:
		return errors.New("-cover does not go with -explain")
	}
	return nil
}

// NewPrinter returns a printer of answers to out, and of their errors to errs. Its Out must be flushed.
func (o *Options) NewPrinter(out, errs io.Writer) *driver.Printer {
	return &driver.Printer{JSON: o.JSON, Input: o.Facts.Name, Out: bufio.NewWriterSize(out, bufferSize), Errs: errs}
}

// Printed returns the writer for what the user's Go prints. That is the output of printer, unless it would corrupt CSV.
func (o *Options) Printed(printer *driver.Printer) io.Writer {
	if o.CSV {
		return printer.Errs
	}
	return printer.Out
}

// Print prints the answer of the rule d to each input value or, with Cover, how often each rule fired.
// From time to time it calls progress with the number of values that have been answered.
func (o *Options) Print(d *Description, evaluate Evaluator, printer *driver.Printer, progress func(inputs int)) error {
	want := Want{Result: o.JSON && !o.Cover, NoText: o.CSV || o.Cover, Explain: o.Explain, Parallel: o.Parallel}
	table, coverage, inputs := &csvPrinter{out: printer.Out}, d.NewCoverage(), 0
	if o.CSV {
		want.Input, want.Columns = true, table.printHeader
	}
	for answer, err := range d.Run(evaluate, o.Facts, want) {
		if err != nil {
			return err
		}
		inputs++
		switch {
		case o.CSV:
			table.print(answer)
			printer.Report(answer.Answer)
		case o.Cover:
			coverage.Add(answer)
			printer.Report(answer.Answer)
		default:
			printer.Print(answer.Answer)
		}
		// Before waiting for more, show what there is: whoever writes the input may be waiting for it.
		if !answer.more {
			progress(inputs)
			if printer.Out.Flush() != nil {
				break
			}
		}
	}
	if inputs == 0 {
		fmt.Fprintln(printer.Errs, "note: the input is empty, so nothing ran")
	}
	if o.Cover {
		printCoverage(printer, coverage)
	}
	return nil
}

// ParseFlags takes flags from anywhere in args before "--", and returns the other arguments.
func ParseFlags(flags *flag.FlagSet, args []string) (rest []string, err error) {
	var literal []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, literal = args[:i], args[i+1:]
	}
	for {
		err := flags.Parse(args)
		if err != nil {
			return nil, err
		}
		if flags.NArg() == 0 {
			return append(rest, literal...), nil
		}
		rest, args = append(rest, flags.Arg(0)), flags.Args()[1:]
	}
}
