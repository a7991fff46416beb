package flow

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Time stores the instant and the time zone of *p.
func Time(p *time.Time) Value { return timeValue{p} }

type timeValue struct{ p *time.Time }

// storedTime keeps the zone apart from the instant, since RFC 3339 has no room
// for its names or for an offset in seconds. A time in UTC has only Time.
type storedTime struct {
	Time     string `json:"time"`
	Offset   *int   `json:"offset,omitempty"`
	Zone     string `json:"zone,omitempty"`
	Location string `json:"location,omitempty"`
}

func (v timeValue) kind() string { return "a time" }

func (v timeValue) encode() json.RawMessage {
	t := *v.p
	stored := storedTime{Time: formatInstant(t)}
	if t.Location() != time.UTC {
		zone, offset := t.Zone()
		stored.Zone, stored.Offset = zone, &offset
		// A fixed zone called CET must not come back as the place with summer time.
		start, end := t.ZoneBounds()
		if name := t.Location().String(); name != zone || !start.IsZero() || !end.IsZero() {
			stored.Location = name
		}
	}
	data, _ := json.Marshal(stored) // cannot fail for strings and an integer
	return data
}

func (v timeValue) decode(data json.RawMessage) bool {
	var stored storedTime
	if json.Unmarshal(data, &stored) != nil {
		return false
	}
	t, ok := parseInstant(stored.Time)
	*v.p = t.In(stored.location(t))
	return ok
}

// location returns the stored location if it gives t the same local time on
// this machine, and otherwise a fixed zone that does.
func (s storedTime) location(t time.Time) *time.Location {
	if s.Offset == nil {
		return time.UTC
	}
	if s.Location != "" {
		if location, err := time.LoadLocation(s.Location); err == nil {
			if zone, offset := t.In(location).Zone(); zone == s.Zone && offset == *s.Offset {
				return location
			}
		}
	}
	return time.FixedZone(s.Zone, *s.Offset)
}

// formatInstant uses RFC 3339 for the years that it covers, and otherwise Unix
// time as "@seconds+nanoseconds".
func formatInstant(t time.Time) string {
	if text, err := t.UTC().MarshalText(); err == nil {
		return string(text)
	}
	return fmt.Sprintf("@%d+%d", t.Unix(), t.Nanosecond())
}

func parseInstant(text string) (time.Time, bool) {
	unix, ok := strings.CutPrefix(text, "@")
	if !ok {
		t, err := time.Parse(time.RFC3339Nano, text)
		return t, err == nil
	}
	whole, part, _ := strings.Cut(unix, "+")
	seconds, errSeconds := strconv.ParseInt(whole, 10, 64)
	nanoseconds, errNanoseconds := strconv.ParseUint(part, 10, 30)
	return time.Unix(seconds, int64(nanoseconds)), errSeconds == nil && errNanoseconds == nil
}
