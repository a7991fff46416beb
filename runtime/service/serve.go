package service

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"
)

// Serve is the command `serve` of a program that "rulegen build" made. It serves h until ctx ends, and
// then finishes its requests. program is the name of the executable, and args are the arguments after
// "serve". Serve prints its address to stdout and its log to stderr, and returns the exit status.
func Serve(ctx context.Context, h *Handler, program string, args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet(program+" serve", flag.ContinueOnError)
	flags.SetOutput(stderr)
	address := flags.String("listen", "127.0.0.1:8080", "the `address` to listen on; with :8080 other machines can connect, and there is no login")
	folder := flags.String("record", "", "append the facts of each request to RULE.jsonl in this `folder`, for rulegen diff")
	flags.BoolVar(&h.logRequests, "log-requests", false, "log the rule, status and duration of each request")
	flags.BoolVar(&h.logFacts, "log-facts", false, "log each request with its facts and its answer, and the value of a panic")
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		return 2
	case flags.NArg() > 0:
		fmt.Fprintf(stderr, "%s: serve takes only flags, and %s is not one\n", program, flags.Arg(0))
		return 2
	}
	h.Logger, h.logRequests = slog.New(slog.NewJSONHandler(stderr, nil)), h.logRequests || h.logFacts

	var err error
	if *folder != "" {
		h.recorder, err = newRecorder(*folder, h.Rules, h.Logger)
	}
	if err == nil {
		err = listenAndServe(ctx, h, *address, stdout)
	}
	if err != nil {
		fmt.Fprintf(stderr, "%s: %v\n", program, err)
		return 1
	}
	return 0
}

func listenAndServe(ctx context.Context, h *Handler, address string, stdout io.Writer) error {
	// For "", net.Listen would take all interfaces, and an unset variable in a script must not mean that.
	if !strings.Contains(address, ":") {
		return errors.New("-listen needs an address with a host and a port, such as 127.0.0.1:8080")
	}
	socket, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	fmt.Fprintf(stdout, "listening on http://%s\n", socket.Addr())
	h.Logger.Info("serving", "address", socket.Addr().String(), "version", h.Version)
	server := &http.Server{
		Handler:           h,
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       readTimeout,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       2 * time.Minute, // longer than that of most gateways, which should be the ones to close
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(h.Logger.Handler(), slog.LevelError),
	}
	err = serveUntil(ctx, server, socket.(*net.TCPListener))
	if err == nil {
		h.Logger.Info("stopped")
	}
	return err
}
