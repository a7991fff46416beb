package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/interrupt"
)

// Run runs a command with recording builds, and returns its exit status. The command gets the
// standard streams and the environment env. goFlags are the user's flags from GOFLAGS, each as it
// is written there.
//
// A signal is left to the command, so that a server can be stopped with Ctrl+C and what it
// recorded is still read. If a signal ends the command, the status is 128 plus the signal's number,
// as in a shell.
func (s *Session) Run(args, env, goFlags []string) (status int, err error) {
	args, goFlags, err = s.addOverlay(args, goFlags)
	if err != nil {
		return 0, err
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = append(slices.Clone(env), "GOFLAGS="+strings.Join(goFlags, " "))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr

	signals := make(chan os.Signal, len(interrupt.Signals))
	for _, s := range interrupt.Signals {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	defer close(signals)
	defer signal.Stop(signals)
	err = cmd.Start()
	if err != nil {
		return 0, err
	}
	go forward(signals, cmd.Process)

	err = cmd.Wait()
	var exit *exec.ExitError
	if !errors.As(err, &exit) {
		return 0, err
	}
	if wait, ok := exit.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
		return 128 + int(wait.Signal()), nil
	}
	return exit.ExitCode(), nil
}

// forward passes signals on to a process, except for Ctrl+C at a terminal. The terminal has sent that
// to the process already, and many programs take a second one as an order to skip their cleanup.
func forward(signals <-chan os.Signal, to *os.Process) {
	atTerminal := term.IsTerminal(int(os.Stdin.Fd())) || term.IsTerminal(int(os.Stderr.Fd()))
	for received := range signals {
		if received != os.Interrupt || !atTerminal {
			_ = to.Signal(received) // It fails if the process has ended.
		}
	}
}

// An overlayFile is the JSON that the go command's -overlay flag names.
type overlayFile struct {
	Replace map[string]string
}

// addOverlay returns a command line and the flags of GOFLAGS, changed to name the recording's
// overlay. The go command takes only one overlay, so the recording's includes the user's own.
func (s *Session) addOverlay(args, goFlags []string) (newArgs, newFlags []string, err error) {
	path := filepath.Join(s.dir, "overlay.json")
	var own overlayFile
	for _, flag := range goFlags {
		if name, value, _ := strings.Cut(strings.Trim(flag, `'"`), "="); !isOverlayFlag(name) {
			newFlags = append(newFlags, flag)
		} else if own, err = readOverlay(value); err != nil {
			return nil, nil, fmt.Errorf("reading the -overlay of GOFLAGS: %w", err)
		}
	}
	newFlags = append(newFlags, quoteFlag("-overlay="+path))

	// An -overlay on go's command line overrides GOFLAGS. One that names no overlay file is left
	// alone: it may be an argument for the program that go runs.
	newArgs = slices.Clone(args)
	isGo := strings.TrimSuffix(filepath.Base(args[0]), ".exe") == "go"
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		at, replacement := i, name+"="+path
		if !joined && i+1 < len(args) {
			at, value, replacement = i+1, args[i+1], path
		}
		if !isGo || !isOverlayFlag(name) {
			continue
		}
		if given, err := readOverlay(value); err == nil && given.Replace != nil {
			own, newArgs[at] = given, replacement
		}
	}

	merged := overlayFile{maps.Clone(s.replaced)}
	for name, replacement := range own.Replace {
		if merged.Replace[name] == "" {
			merged.Replace[name] = replacement
		}
	}
	content, err := json.Marshal(merged)
	return newArgs, newFlags, errors.Join(err, os.WriteFile(path, content, 0o600))
}

func isOverlayFlag(name string) bool { return name == "-overlay" || name == "--overlay" }

// readOverlay reads an overlay file. The empty path means no overlay, as it does for the go command.
func readOverlay(path string) (overlay overlayFile, err error) {
	if path == "" {
		return overlay, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return overlay, err
	}
	err = json.Unmarshal(content, &overlay)
	return overlay, err
}

// quoteFlag writes a flag for GOFLAGS, which has quotes but no escapes.
func quoteFlag(flag string) string {
	switch {
	case !strings.ContainsAny(flag, " \t\r\n"):
		return flag
	case strings.Contains(flag, "'"):
		return `"` + flag + `"`
	}
	return "'" + flag + "'"
}
