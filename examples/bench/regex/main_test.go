package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestGeneratedCodeCountsAsRegexpDoes(t *testing.T) {
	for _, w := range workloads(128<<10, 1000) {
		_, want, err := engines[baseline].time(w, 0)
		if _, got, _ := engines[ours].time(w, 0); got != want || want == 0 || err != nil {
			t.Errorf("%s: got %d, want %d and not 0; error %v", w.name, got, want, err)
		}
	}
}

func TestLookaroundCountsAsPeersDo(t *testing.T) {
	_, err := lookaroundTables(lookaroundWorkloads(64<<10, 1000), 0)
	if err != nil {
		t.Error(err)
	}
}

func TestEveryEngineDoesEveryTask(t *testing.T) {
	for want, w := range map[int]workload{
		3:  {"count", words, countMatches, []string{"one, two\nit's"}},
		2:  {"match", slug, countLines, []string{"a-b", "a b", "", "c"}},
		28: {"groups", link, sumGroupBytes, []string{"http://host/a?bc", "no link"}},
	} {
		for _, e := range engines {
			if _, got, err := e.time(w, 0); got != want || err != nil {
				t.Errorf("%s, %s: got %d, %v, want %d", e.name, w.name, got, err, want)
			}
		}
	}
}

// blind wraps a generated regex so that it finds nothing, to test that a wrong answer is noticed.
type blind struct{ generated }

func (blind) MatchString(string) bool { return false }

func TestOurWrongCountIsAnError(t *testing.T) {
	_, err := measure(workload{"slug", blind{slug}, countLines, []string{"a-b"}}, 0)
	if want := "slug: generated code counts 0, and regexp 1"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

// timedRow returns a row of made-up results: regexp takes 1,000 ns, rulegen takes our, the next
// engine takes peer, and all other engines give a wrong count.
func timedRow(name string, task task, our, peer time.Duration) row {
	results := []result{baseline: {best: 1000}, ours: {best: our}, {best: peer}}
	for len(results) < len(engines) {
		results = append(results, result{problem: "wrong count"})
	}
	return row{workload{name: name, task: task, pieces: []string{strings.Repeat("x", 100)}}, results}
}

func TestReport(t *testing.T) {
	rows := []row{timedRow("won", countMatches, 10, 500), timedRow("lost", countMatches, 250, 125), timedRow("<short>", countLines, 50, 2000)}
	tables := speedTables(rows)
	for _, want := range []string{
		"| won | 10 GB/s | **100** | 2.0 | wrong count |",
		"| lost | 0.4 GB/s | 4.0 | **8.0** |",
		"| **Geometric mean** |  | 20 | 4.0 | 0 (of 0) |",
		"| <short> | 50 ns a line | **20** | 0.5 |",
		"| lost | regexp2 | 2.00× |",
	} {
		if !strings.Contains(tables, want) {
			t.Errorf("no %q in\n%s", want, tables)
		}
	}

	var image struct {
		Labels []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(speedChart(rows)), &image); err != nil {
		t.Fatal(err)
	}
	if labels, want := strings.Join(image.Labels, ","), "lost,4.0×,geometric mean,20×,Short lines,<short>,20×"; !strings.Contains(labels, want) {
		t.Errorf("the chart's labels are %s, want them to include %s", labels, want)
	}
}

func TestUpdatePage(t *testing.T) {
	const page = "# Speed\n" + startMarker + "old\n" + endMarker + "\nMore.\n"
	for before, want := range map[string]string{
		page:                    strings.Replace(page, "old\n", "\nnew\n\n", 1),
		startMarker + "no end.": startMarker + "no end.",
	} {
		file := filepath.Join(t.TempDir(), "page.md")
		if err := os.WriteFile(file, []byte(before), 0o666); err != nil {
			t.Fatal(err)
		}
		err := updatePage(file, "new\n")
		if got, _ := os.ReadFile(file); string(got) != want || (err == nil) != (before == page) {
			t.Errorf("%q became %q, error %v; want %q", before, got, err, want)
		}
	}
}
