package cell

import (
	"fmt"
	"strings"
)

// DatePrefix reads the date, or the date and time, that text starts with. It returns the number of
// bytes read, which is 0 if text starts with neither, and the value as 2026-01-31 or in RFC 3339.
// It refuses a date that does not start with its year, and a time of day with no zone.
func DatePrefix(text string) (value string, length int, err error) {
	if written := localDatePrefix(text); written != "" {
		return "", len(written), fmt.Errorf("%s looks like a date, whose day and month differ by country; write it year first, as in 2026-01-31", written)
	}
	s := scanner{text}
	year := s.digits(4, 4)
	month := s.after("-/", 1, 2)
	day := s.after("-/", 1, 2)
	if year == "" || month == "" || day == "" {
		return "", 0, nil
	}
	date := fmt.Sprintf("%s-%02s-%02s", year, month, day)
	clock, zone := s.timeOfDay()
	length = len(text) - len(s.rest)
	switch {
	case !endsWord(s.rest):
		return "", 0, nil
	case zone != "":
		return date + "T" + clock + zone, length, nil
	case strings.Trim(clock, "0:.") != "":
		return "", length, fmt.Errorf("%s does not say in which time zone; write it as text, with Z or an offset: %sT%s+01:00", text[:length], date, clock)
	}
	return date, length, nil
}

// localDatePrefix returns the date that text starts with, if the year comes last: 1/2/26, 1-2-2026,
// 1.2.26 or 1 Feb 26. Otherwise it returns "".
func localDatePrefix(text string) string {
	s := scanner{text}
	if s.digits(1, 2) == "" || s.rest == "" {
		return ""
	}
	mark, year := s.rest[:1], ""
	if strings.Contains("/.-", mark) && s.after(mark, 1, 2) != "" {
		if year = s.after(mark, 4, 4); year == "" && mark != "-" { // 1-2-10 is more likely a list or a code
			year = s.after(mark, 2, 2)
		}
	} else if s.monthName() {
		year = s.after(" -", 1, 4)
	}
	if year == "" || !endsWord(s.rest) {
		return ""
	}
	return text[:len(text)-len(s.rest)]
}

// A scanner takes the parts of a date from the start of rest. A method that finds nothing leaves rest as it was.
type scanner struct{ rest string }

// digits takes a run of digits whose length is from least to most.
func (s *scanner) digits(least, most int) (taken string) {
	if count := countDigits(s.rest); least <= count && count <= most {
		taken, s.rest = s.rest[:count], s.rest[count:]
	}
	return taken
}

// after consumes one of the characters in marks, followed by least to most digits, and returns the
// digits. If s.rest does not start that way, it consumes nothing and returns "".
func (s *scanner) after(marks string, least, most int) (taken string) {
	if rest, found := cutOneOf(s.rest, marks); found {
		ahead := scanner{rest}
		if taken = ahead.digits(least, most); taken != "" {
			*s = ahead
		}
	}
	return taken
}

// monthName takes a space or a hyphen and then the English name of a month, which may be abbreviated.
func (s *scanner) monthName() bool {
	name, found := cutOneOf(s.rest, " -")
	for month := range strings.FieldsSeq("jan feb mar apr may jun jul aug sep oct nov dec") {
		if found && len(name) >= 3 && strings.EqualFold(name[:3], month) {
			s.rest = strings.TrimLeft(name[3:], "abcdefghijklmnopqrstuvwxyz")
			return true
		}
	}
	return false
}

// timeOfDay takes the time that may follow a date. clock is as in 09:30:00, and zone is Z, an offset or "".
func (s *scanner) timeOfDay() (clock, zone string) {
	ahead := *s
	hour, minute := ahead.after("T ", 1, 2), ahead.after(":", 2, 2)
	if hour == "" || minute == "" {
		return "", ""
	}
	clock = fmt.Sprintf("%02s:%s:%02s", hour, minute, ahead.after(":", 2, 2))
	if fraction := ahead.after(".", 1, maxNumberLength); fraction != "" {
		clock += "." + fraction
	}
	*s = ahead
	if strings.HasPrefix(s.rest, "Z") {
		zone = "Z"
	} else if ahead.after("+-", 2, 2) != "" && ahead.after(":", 2, 2) != "" {
		zone = s.rest[:len("+01:00")]
	}
	s.rest = s.rest[len(zone):]
	return clock, zone
}
