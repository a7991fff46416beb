// Package zone reads instants on the clocks of named time zones. Generated code that uses it
// imports time/tzdata, for machines that have no database of zones.
package zone

import (
	"fmt"
	"strings"
	"sync"
	"time"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/calendar"
)

// Local returns the instant t with the clock of the named zone.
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

// loaded has a *time.Location for each name that was found, since loading one reads a file.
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

// isPlace reports whether name has the shape of a zone's. LoadLocation would also take "" for UTC,
// and "Local", "localtime" or "posixrules" for whatever the machine is set to.
func isPlace(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part[0] < 'A' || part[0] > 'Z' {
			return false
		}
	}
	return !strings.EqualFold(name, "Local") && !strings.EqualFold(name, "Localtime") && !strings.EqualFold(name, "Posixrules")
}
