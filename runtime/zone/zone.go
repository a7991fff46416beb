// Package zone converts times to named time zones. Generated code that uses it also imports
// time/tzdata, for machines that have no zone database.
package zone

import (
	"fmt"
	"strings"
	"sync"
	"time"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/calendar"
)

// Local returns the instant t in the named zone, such as "Europe/Berlin".
func Local(t time.Time, name string) (time.Time, error) {
	location, ok := loaded.Load(name)
	if !ok {
		return load(t, name)
	}
	return t.In(location.(*time.Location)), nil
}

// Date returns the day that it is at the instant t in the named zone.
func Date(t time.Time, name string) (calendar.Date, error) {
	t, err := Local(t, name)
	if err != nil {
		return calendar.Date{}, err
	}
	year, month, day := t.Date()
	if year < 1 || year > 9999 {
		return calendar.Date{}, rulegen.ErrOverflow
	}
	return calendar.Of(year, month, day), nil
}

// loaded caches the *time.Location of each zone name, since loading one reads a file.
var loaded sync.Map

func load(t time.Time, name string) (time.Time, error) {
	if isPlace(name) {
		if location, err := time.LoadLocation(name); err == nil {
			loaded.Store(strings.Clone(name), location)
			return t.In(location), nil
		}
	}
	return time.Time{}, fmt.Errorf("unknown time zone %.64q", name)
}

// isPlace reports whether name looks like the name of a real zone. It refuses the special names
// that LoadLocation accepts: "" for UTC, and "Local", "localtime" or "posixrules" for the machine's
// own zone.
func isPlace(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part[0] < 'A' || part[0] > 'Z' {
			return false
		}
	}
	return !strings.EqualFold(name, "Local") && !strings.EqualFold(name, "Localtime") && !strings.EqualFold(name, "Posixrules")
}
