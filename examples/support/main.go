// Support is a customer-service bot to talk to in a terminal, in English or Chinese.
//
//	go run ./examples/support -save /tmp/chat.json
//
// Try "where is order 1001", "我的账单", "bye", or say nothing. With -save, leave
// with Ctrl-C and run it again to go on.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"syscall"
)

//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime

func main() {
	name := flag.String("name", "Li", "the customer's `name`")
	file := flag.String("save", "", "resume the conversation from this `file`, and save it there on leaving")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if err := talk(ctx, *name, *file, readLines(os.Stdin), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "support:", err)
		os.Exit(1)
	}
}

// talk holds a conversation until it ends, fails or is cancelled.
func talk(ctx context.Context, name, file string, in <-chan string, out io.Writer) error {
	bot := NewSupport(name, DemoShop())
	if file != "" {
		switch stored, err := os.ReadFile(file); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		default:
			if err := json.Unmarshal(stored, bot); err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
			if bot.Done() {
				bot = NewSupport(name, DemoShop())
			} else {
				fmt.Fprintf(out, "(resumed in state %s)\n", bot.State())
			}
		}
	}

	err := bot.Run(ctx, in, func(line string) { fmt.Fprintln(out, "bot:", line) })
	if errors.Is(err, context.Canceled) {
		err = nil
	}
	// A failed step leaves the flow as it was, so it is worth saving too.
	if file != "" {
		err = errors.Join(err, save(bot, file))
	}
	return err
}

// save renames a finished file into place, so that a crash cannot leave half of one.
func save(bot *Support, file string) error {
	stored, err := json.MarshalIndent(bot, "", "  ")
	if err != nil {
		return err
	}
	if err := os.WriteFile(file+".new", append(stored, '\n'), 0o600); err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}

func readLines(r io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(r); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	return lines
}
