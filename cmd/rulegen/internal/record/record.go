// Package record learns the patterns that a module compiles at run time, for "rulegen record".
//
// A [Session] runs a command in whose builds the go command's -overlay flag replaces one file of the
// drop-in package, the module's stand-in for Go's regexp, with hook/hook.go. That is the recording
// build. Its processes log their patterns and times, and the log is read back as a [Profile]. [Learn]
// then decides from the profile what to add to regexp.patterns.
package record

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/known"
	"github.com/rulegen/rulegen/frontend/load"
)

// The limits of a recording, which a program that compiles endless different patterns meets.
const (
	// MaxPatterns is the most known patterns that recording gives a module.
	MaxPatterns = 10_000
	// MaxBytes is the most text that those patterns have together.
	MaxBytes = 4 << 20
	// MaxLog is the size of the temporary log at which the processes stop writing to it.
	MaxLog = 256 << 20
)

//go:embed hook/hook.go
var hookSource string

// A Session holds the temporary files of one recording.
type Session struct {
	Modules []*load.Module // those that are recorded

	dir      string
	replaced map[string]string // from the path of each module's hook.go to the file that replaces it
}

// Start prepares to record those of modules that have a drop-in package. The caller must close the
// session.
func Start(modules []*load.Module) (*Session, error) {
	modules = slices.DeleteFunc(slices.Clone(modules), func(module *load.Module) bool {
		_, err := os.Stat(hookPath(module.Dir))
		return errors.Is(err, fs.ErrNotExist)
	})
	if len(modules) == 0 {
		return nil, fmt.Errorf(`there is no %s to record with: run "rulegen adopt ./..." first`, known.Folder)
	}
	dir, err := os.MkdirTemp("", "rulegen-record")
	if err != nil {
		return nil, err
	}
	s := &Session{Modules: modules, replaced: map[string]string{}}
	s.dir, err = filepath.Abs(dir)
	for _, module := range modules {
		err = errors.Join(err, s.prepare(module))
	}
	if err != nil {
		os.RemoveAll(dir)
		return nil, err
	}
	return s, nil
}

func hookPath(moduleDir string) string { return filepath.Join(moduleDir, known.Folder, "hook.go") }

func (s *Session) logPath(module *load.Module) string {
	return filepath.Join(s.dir, strconv.Itoa(slices.Index(s.Modules, module))+".log")
}

// prepare writes the empty log and the recording hook of a module.
//
// The log's path is compiled into the hook. So a process finds the log whatever its environment is,
// and each recording has new test binaries, for which go's test cache has no result.
func (s *Session) prepare(module *load.Module) error {
	log := s.logPath(module)
	source := fmt.Sprintf("%s\nconst recordingLog, recordingMaxLog, recordingMaxPatterns, recordingMaxBytes = %q, %d, %d, %d\n",
		hookSource, log, MaxLog, MaxPatterns, MaxBytes)
	// The go command compares an overlay's paths as text, and may reach the module by either path.
	resolved, err := filepath.EvalSymlinks(module.Dir)
	s.replaced[hookPath(module.Dir)], s.replaced[hookPath(resolved)] = log+".go", log+".go"
	return errors.Join(err, os.WriteFile(log, nil, 0o600), os.WriteFile(log+".go", []byte(source), 0o600))
}

// Close deletes the temporary files.
func (s *Session) Close() { os.RemoveAll(s.dir) }
