package driver

import (
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// anchored returns a stand-in for a set's AppendGroupsBytes, for one pattern that does not look behind.
func anchored(source string) func([]int, []byte, int, int) []int {
	re := regexp.MustCompile(`^(?:` + source + `)`)
	return func(_ []int, b []byte, _, start int) []int { return re.FindSubmatchIndex(b[start:]) }
}

func TestWindowWaitsOnlyIfGroupsCouldChange(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          []int
		read          int
	}{
		{`(a)|(a)`, "ab", []int{0, 1, 0, 1, -1, -1}, 1},
		{`(a)\b|(a)`, "ab", []int{0, 1, -1, -1, 0, 1}, 2},
		{`(a)\b|(a)`, "a", []int{0, 1, 0, 1, -1, -1}, 1},
		{`(a)$|(a)`, "aéb", []int{0, 1, -1, -1, 0, 1}, 3},
	} {
		w := &streamWindow{source: iotest.OneByteReader(strings.NewReader(c.text)), size: 8, appendGroups: anchored(c.pattern)}
		_, _ = w.Read(make([]byte, 1))
		got, err := w.groups(streamMatch{End: 1})
		if err != nil || !slices.Equal(got, c.want) || len(w.text) != c.read {
			t.Errorf("%s in %q gives %v, %v after %d bytes; want %v after %d", c.pattern, c.text, got, err, len(w.text), c.want, c.read)
		}
		if rest, _ := io.ReadAll(w); string(rest) != c.text[1:] {
			t.Errorf("the rest of %q is %q", c.text, rest)
		}
	}
}

func TestWindowDropsOldText(t *testing.T) {
	text := strings.Repeat("x", 1<<20) + "ab"
	w := &streamWindow{source: strings.NewReader(text), size: 8, appendGroups: anchored(`xa(b)`)}
	all, _ := io.ReadAll(w)
	got, _ := w.groups(streamMatch{Start: 1<<20 - 1, End: 1<<20 + 2})
	if string(all) != text || len(w.text) > 1<<17 || !slices.Equal(got, []int{0, 3, 2, 3}) {
		t.Errorf("read %d bytes, kept %d, and found the groups %v", len(all), len(w.text), got)
	}
}
