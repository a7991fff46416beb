// Regex measures generated regexes beside other engines, on inputs that it makes
// itself, and prints the results as Markdown. From examples/bench:
//
//	go run ./regex
//	go run ./regex -lookaround
//	go run -tags pcre2 ./regex -page ../../docs/performance.md -chart ../../docs/regex-speed.svg
//
// The pcre2 tag adds PCRE2-JIT, and needs cgo and Debian's libpcre2-dev.
package main

//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime

import (
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"time"
)

const (
	textBytes = 512 << 10
	// With fewer lines the CPU learns their branches, which flatters compiled code.
	lineCount = 1 << 16

	startMarker = "<!-- regex benchmark -->\n"
	endMarker   = "<!-- end of regex benchmark -->"
)

var (
	budget     = flag.Duration("time", 80*time.Millisecond, "how long to repeat each measurement")
	withCost   = flag.Bool("cost", true, "also measure binary size and build time")
	lookaround = flag.Bool("lookaround", false, "measure only the patterns with lookaround, and print their tables")
	chartFile  = flag.String("chart", "", "write an SVG chart to this `file`")
	pageFile   = flag.String("page", "", "also put the tables in this Markdown `file`, between the lines\n"+startMarker+endMarker)
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if *lookaround {
		tables, err := lookaroundTables(lookaroundWorkloads(textBytes, lineCount), *budget)
		fmt.Print(tables)
		return err
	}
	all := workloads(textBytes, lineCount)
	rows := make([]row, len(all))
	for i, w := range all {
		log.Printf("%d/%d %s", i+1, len(all), w.name)
		var err error
		if rows[i], err = measure(w, *budget); err != nil {
			return err
		}
	}
	tables := speedTables(rows)
	fmt.Print(tables)
	if *withCost {
		costs, err := costTable(all)
		if err != nil {
			return err
		}
		fmt.Print("\n", costs)
		tables += "\n" + costs
	}
	if *chartFile != "" {
		if err := os.WriteFile(*chartFile, []byte(speedChart(rows)), 0o666); err != nil {
			return err
		}
	}
	if *pageFile != "" {
		return updatePage(*pageFile, tables)
	}
	return nil
}

// updatePage rewrites file with tables in place of the text between startMarker and endMarker. It
// fails if either marker is missing.
func updatePage(file, tables string) error {
	page, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(page), startMarker)
	_, after, found := strings.Cut(rest, endMarker)
	if !found {
		return fmt.Errorf("%s needs these two lines, to say where the tables go:\n%s%s", file, startMarker, endMarker)
	}
	return os.WriteFile(file, []byte(before+startMarker+"\n"+tables+"\n"+endMarker+after), 0o666)
}
