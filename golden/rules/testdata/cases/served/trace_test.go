package served

import (
	"encoding/json"
	"log/slog"
	"regexp"
	"strings"
	"testing"

	"example.com/scratch/internal/rulegen"
)

func checkSteps(t *testing.T, trace rulegen.Trace, want ...string) {
	t.Helper()
	if _, got, _ := strings.Cut(trace.String(), "\n"); got != "  "+strings.Join(want, "\n  ") {
		t.Errorf("got the steps\n%s", got)
	}
}

func TestTraceGoesThroughLetsAndCalls(t *testing.T) {
	fee, trace, err := TraceFee(Parcel{"DE", 800})
	if fee.String() != "6.9" || err != nil || trace.Name != "Fee" || !regexp.MustCompile(`^[0-9a-f]{16}$`).MatchString(trace.Version) {
		t.Errorf("got %v, %v from %v", fee, err, trace)
	}
	checkSteps(t, trace,
		`fired  served.rules:12  "home"`,
		`  let    served.rules:11  base = 6.9`,
		`    call   served.rules:4  band(grams = 800) = 6.9`,
		`      no     served.rules:5  "light"  grams <= 500: 800`)
}

func TestTraceOfAFailure(t *testing.T) {
	_, trace, err := TraceFee(Parcel{"FR", 1})
	if _, plain := Fee(Parcel{"FR", 1}); err == nil || err.Error() != plain.Error() {
		t.Errorf("got %v, want %v", err, plain)
	}
	checkSteps(t, trace, `no     served.rules:12  "home"  p.country == "DE": "FR"`)
}

func TestTraceKeepsValuesAsTheyWereAndNamesConstants(t *testing.T) {
	notes := "first"
	_, trace, _ := traceScreen(&Buyer{Name: "Li", Notes: &notes, Tags: []string{"a"}}, Accept)
	if text := trace.String(); !strings.Contains(text, `b.Notes = "first", b.Tags = ["a"]`) {
		t.Error(text)
	}
	_, trace, _ = traceScreen(&Buyer{Debt: 101}, Refuse)
	if text := trace.String(); !strings.HasSuffix(text, "usual == Accept: Refuse") {
		t.Error(text)
	}
}

func TestTraceInJSONAndLogs(t *testing.T) {
	_, trace, _ := TraceFee(Parcel{"DE", 800})
	text, _ := json.Marshal(trace)
	var stored rulegen.Trace
	if err := json.Unmarshal(text, &stored); err != nil || stored.String() != trace.String() {
		t.Errorf("%s came back as %v, %v", text, stored, err)
	}
	var log strings.Builder
	slog.New(slog.NewJSONHandler(&log, nil)).Info("quoted", "trace", trace)
	if !strings.Contains(log.String(), `"trace":`+strings.ReplaceAll(string(text), `\u003c`, "<")) {
		t.Errorf("the log %s lacks %s", &log, text)
	}
	log.Reset()
	slog.New(slog.NewTextHandler(&log, nil)).Info("quoted", "trace", trace)
	if !strings.Contains(log.String(), "trace.version="+trace.Version+` trace.steps="fired  served.rules:12`) {
		t.Error(&log)
	}
}
