package corpus

import (
	"fmt"
	"strings"
	"time"
)

// Log returns the lines of a service's log as one text.
func Log(size int) string { return text(size, func(r source) string { return r.logLine() + "\n" }) }

// LogLines returns lines like those of Log.
func LogLines(count int) []string { return lines(count, source.logLine) }

// AccessLines returns the lines of a web server's log. A quarter of them are cut short at a random
// length, and a tenth have a word in place of the status.
func AccessLines(count int) []string {
	return lines(count, func(r source) string {
		status := r.pick("200", "200", "304", "404")
		if r.oneIn(10) {
			status = "aborted"
		}
		line := fmt.Sprintf(`10.%d.%d.%d %s [%s] "%s %s" %s "https://%s/" "%s"`, r.IntN(256), r.IntN(256), r.IntN(256),
			r.noun(), r.timestamp(), r.pick("GET", "GET", "POST"), r.path(), status, r.host(), r.join(2, 8, " ", r.noun))
		if r.oneIn(4) {
			return line[:1+r.IntN(len(line)-1)]
		}
		return line
	})
}

// Timestamps returns times in the forms of RFC 3339.
func Timestamps(count int) []string { return lines(count, source.timestamp) }

// Paths returns absolute file names.
func Paths(count int) []string {
	return lines(count, func(r source) string { return r.path() + r.pick(".go", ".txt", ".tar.gz", ".jpeg", ".md", "") })
}

// Versions returns version numbers, some with a label or a build's hash.
func Versions(count int) []string {
	return lines(count, func(r source) string {
		return fmt.Sprintf("%s%d.%d.%d%s%s", r.pick("", "v"), r.IntN(12), r.IntN(30), r.IntN(120),
			r.pick("", "", "-beta", fmt.Sprint("-rc.", r.IntN(12))), r.pick("", "", fmt.Sprintf("+%x", r.IntN(1<<28))))
	})
}

// Slugs returns titles as they appear in URLs.
func Slugs(count int) []string {
	return lines(count, func(r source) string { return r.join(1, 7, "-", r.noun) })
}

// Phones returns telephone numbers in several styles.
func Phones(count int) []string {
	return lines(count, func(r source) string {
		style := r.pick("%d-%d-%04d", "(%d) %d-%04d", "+1 %d %d-%04d", "+353 (%d) %d-%04d")
		return fmt.Sprintf(style, r.between(200, 999), r.between(200, 999), r.IntN(10000))
	})
}

// URLs returns web addresses, some with a port or a query.
func URLs(count int) []string {
	return lines(count, func(r source) string {
		query := ""
		if r.oneIn(2) {
			query = "?" + r.join(1, 3, "&", func() string { return fmt.Sprint(r.noun(), "=", r.IntN(5000)) })
		}
		return r.pick("https", "https", "http") + "://" + r.host() + r.pick("", "", "", ":8080") + r.path() + query
	})
}

// UserAgents returns what browsers, and a few programs, call themselves.
func UserAgents(count int) []string {
	return lines(count, func(r source) string {
		if r.oneIn(10) {
			return fmt.Sprintf("Mozilla/5.0 (compatible; %s%s/%d.%d; +https://%s)",
				r.noun(), r.pick("bot", "Bot", "-crawler", "Spider", "Reader"), r.IntN(9), r.IntN(9), r.host())
		}
		system := r.pick("Windows NT 10.0; Win64; x64", "X11; Linux x86_64", "Macintosh; Intel Mac OS X 10_15_7", "Linux; Android 14")
		if r.oneIn(4) {
			return fmt.Sprintf("Mozilla/5.0 (%s; rv:%d.0) Gecko/20100101 Firefox/%[2]d.0", system, r.between(90, 140))
		}
		return fmt.Sprintf("Mozilla/5.0 (%s) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.%d.%d Safari/537.36",
			system, r.between(90, 140), r.IntN(7000), r.IntN(200))
	})
}

// Comments returns sentences, a few of which end in SQL.
func Comments(count int) []string {
	return lines(count, func(r source) string {
		if r.oneIn(30) {
			return r.englishSentence() + r.pick("' UNION SELECT secret FROM ", "'; drop table ", " Please select a ") + r.noun()
		}
		return r.englishSentence()
	})
}

func (r source) noun() string {
	for {
		if word := r.pick(english...); len(word) > 2 && !strings.Contains(word, "'") {
			return word
		}
	}
}

func (r source) path() string { return "/" + r.join(1, 5, "/", r.noun) }

func (r source) host() string { return r.noun() + ".example." + r.pick("com", "org", "net") }

func (r source) timestamp() string {
	zone := time.FixedZone("", []int{0, 0, 2, -5}[r.IntN(4)]*3600)
	at := time.Unix(1_700_000_000+r.Int64N(1e8), r.Int64N(1e9)).In(zone)
	return at.Format(r.pick(time.RFC3339, "2006-01-02T15:04:05.000Z07:00", time.RFC3339Nano))
}

func (r source) logLine() string {
	level := r.pick("INFO", "INFO", "INFO", "DEBUG", "WARN")
	if r.oneIn(50) {
		level = r.pick("ERROR", "ERROR", "FATAL")
	}
	message := r.pick("request served", "cache miss", "connection opened", "connection closed", "retrying job", "session renewed")
	if r.oneIn(100) {
		message = "dial failed: connection refused"
	}
	service := r.pick("api", "billing", "mail-queue", "search", "auth")
	return fmt.Sprintf("%s %s [%s] %s %s", r.timestamp(), level, service, message, r.join(1, 4, " ", r.logField))
}

func (r source) logField() string {
	switch r.IntN(12) {
	case 0:
		return fmt.Sprintf("user=%s.%s@%s", strings.ToLower(r.pick(names...)), r.noun(), r.host())
	case 1, 2:
		return fmt.Sprintf("peer=10.%d.%d.%d", r.IntN(256), r.IntN(256), r.IntN(256))
	case 3:
		return fmt.Sprintf("trace=%016x%016x", r.Uint64(), r.Uint64())
	case 4, 5:
		return fmt.Sprintf("note=%q", r.join(1, 6, " ", r.noun)+r.pick("", "", ` "as is"`))
	case 6, 7:
		return "path=" + r.path()
	case 8, 9:
		return fmt.Sprintf("took=%dms", int(r.ExpFloat64()*300))
	}
	return fmt.Sprint(r.pick("status", "bytes", "attempt"), "=", r.IntN(600))
}
