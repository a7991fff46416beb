// Package regexp holds hook.go, the file that turns the drop-in package into a recording build.
// Nothing imports this package: package record embeds that file. The declarations here stand in for
// those that the file finds around it in a recording build, so that it can be compiled and tested.
package regexp

// A Regexp has the parts of the drop-in package's Regexp that hook.go uses.
type Regexp struct {
	pattern        string
	known, longest bool
}

func (re *Regexp) String() string { return re.pattern }

func (re *Regexp) isKnown() bool { return re.known }

// The settings that package record appends to hook.go.
var (
	recordingLog         string // the path of the log
	recordingMaxLog      int64  // the size in bytes at which the log is full
	recordingMaxPatterns int    // the most unknown patterns that one process logs
	recordingMaxBytes    int    // the most bytes of unknown patterns that one process logs
)
