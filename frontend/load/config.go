package load

import (
	"context"
	"go/build"
	"path/filepath"
	"runtime"
	"strings"
)

// Config is all that loading knows of the process that it runs in. This package itself reads neither
// the working folder nor the environment, so one process can load with several configurations.
type Config struct {
	// Context, if set, stops the go commands that loading starts.
	Context context.Context
	// Env is the environment of those go commands, as in [os/exec.Cmd].
	Env []string
	// BaseDir is the absolute folder that messages give paths from. If it is empty, they are absolute.
	BaseDir string
	// Overlay holds changes to files that are to be read as if they were on disk.
	Overlay Overlay
	// Header is the line that marks generated files, which loading skips.
	Header string
}

// Display returns how messages show an absolute path: relative to BaseDir, if that is shorter.
func (c Config) Display(path string) string {
	if relative, err := filepath.Rel(c.BaseDir, path); err == nil && len(relative) < len(path) {
		return relative
	}
	return path
}

// buildContext returns the target that the go command builds for under Env.
func (c Config) buildContext() build.Context {
	target := build.Context{
		GOOS: runtime.GOOS, GOARCH: runtime.GOARCH, Compiler: "gc", CgoEnabled: true, ReleaseTags: build.Default.ReleaseTags,
	}
	for _, setting := range c.Env {
		switch name, value, _ := strings.Cut(setting, "="); {
		case name == "GOOS" && value != "":
			target.GOOS = value
		case name == "GOARCH" && value != "":
			target.GOARCH = value
		}
	}
	return target
}
