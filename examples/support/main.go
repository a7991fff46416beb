// Support is a customer-service bot to talk to in a terminal, in English or Chinese.
//
//	go run ./examples/support -save /tmp/chat.json
//
// Try "where is order 1001", "pay", "help", "我的账单", "bye", or say nothing. With -save, leave
// with Ctrl-C and run it again to go on.
//
// With -serve it is an HTTP server, whose conversations and timeouts outlast a restart:
//
//	go run ./examples/support -serve /tmp/chats
//	curl -d 'I want to pay' 127.0.0.1:8080/conversations/li   # answers with the new lines
//	curl 127.0.0.1:8080/conversations/li                      # the transcript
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
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"
)

//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime

// defaultAddress is on loopback, because the server asks nobody to sign in.
const defaultAddress = "127.0.0.1:8080"

func main() {
	name := flag.String("name", "Li", "the customer's `name`")
	file := flag.String("save", "", "resume the conversation from this `file`, and save it there on leaving")
	dir := flag.String("serve", "", "serve HTTP, keeping conversations in this `folder`")
	address := flag.String("addr", defaultAddress, "the `address` to serve on")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	var err error
	if *dir != "" {
		err = serve(ctx, *address, *dir, *name)
	} else {
		err = talk(ctx, *name, *file, readLines(os.Stdin), os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "support:", err)
		os.Exit(1)
	}
}

// serve answers requests until ctx is done.
func serve(ctx context.Context, address, dir, name string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	defer listener.Close()
	s, err := openServer(dir, name, DemoShop())
	if err != nil {
		return err
	}
	defer s.close()
	fmt.Printf("listening on http://%s\n", listener.Addr())
	web := &http.Server{Handler: s.handler(), ReadTimeout: 10 * time.Second, WriteTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return web.Shutdown(context.Background())
	}
}

// talk runs the Support flow for the customer name, hearing lines from in and printing to out,
// until it ends, fails or is cancelled. If file is not "", talk resumes the flow stored there and
// saves it afterwards.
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

// save writes value to file as JSON. It writes a temporary file and renames it, so that a crash
// cannot leave half a file.
func save[T *Support | *conversation](value T, file string) error {
	stored, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	f, err := os.OpenFile(file+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(append(stored, '\n'))
	err = errors.Join(err, f.Sync(), f.Close())
	if err != nil {
		return err
	}
	return os.Rename(f.Name(), file)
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
