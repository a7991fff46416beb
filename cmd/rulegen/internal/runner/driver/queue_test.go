package driver

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// A long input is cut into many jobs, and some results are too long for a job to hold while it waits.
func TestConcurrentAnswersKeepTheirOrder(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	repeat := func(n int) (string, error) {
		if n%2500 < 3 {
			return strings.Repeat("x", maxPending/2), nil
		}
		return fmt.Sprint(n), nil
	}
	var in, want, got strings.Builder
	for n := range 6000 {
		if n%1000 == 999 {
			in.WriteString("true\n")
			fmt.Fprintf(&want, "line %d: n must be a whole number, not true\n", n+1)
			continue
		}
		text, _ := repeat(n)
		fmt.Fprintln(&in, n)
		fmt.Fprintf(&want, "\"%s\"\n", text)
	}
	s := New("n")
	s.Concurrent()
	answerAll(s, repeat, Request{}, strings.NewReader(in.String()), &got)
	if got.String() != want.String() {
		t.Errorf("the output differs: got %d bytes, want %d", got.Len(), want.Len())
	}
}

func TestGoIsCalledInOrderByDefault(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	calls := 0
	count := func(int) (int, error) {
		before := calls
		runtime.Gosched()
		calls = before + 1
		return calls, nil
	}
	var want, got strings.Builder
	for n := range 3 * maxJob {
		fmt.Fprintln(&want, n+1)
	}
	answerAll(New("n"), count, Request{}, strings.NewReader(want.String()), &got)
	if got.String() != want.String() {
		t.Error("the calls were not made one after another")
	}
}

// Each piece of input is answered before the next is written, even within an array.
func TestSlowInputIsAnsweredAtOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, pieces := range [][]string{{"1\n", "2\r", "\n3\n"}, {"[1,", " 2, ", "3]"}} {
		for _, parallel := range []bool{false, true} {
			in, typed := io.Pipe()
			shown, out := io.Pipe()
			timeout := time.AfterFunc(time.Minute, func() { out.Close() })
			go answerAll(New("n"), echo[int], Request{Parallel: parallel}, in, out)
			lines := bufio.NewReader(shown)
			for i, piece := range pieces {
				_, _ = io.WriteString(typed, piece)
				if line, _ := lines.ReadString('\n'); line != fmt.Sprintln(i+1) {
					t.Fatalf("after %q, got %q", pieces[:i+1], line)
				}
			}
			typed.Close()
			timeout.Stop()
		}
	}
}

func TestPrintedTextIsKeptApartFromReplies(t *testing.T) {
	var stream, printed bytes.Buffer
	s := &Session{out: bufio.NewWriter(&stream)}
	stream.WriteString("no line end")
	s.send(Reply{Answer: Answer{Text: framePrefix}})
	stream.WriteString("\x00rule\x00\n\x00")
	s.send(Reply{Details: Details{Done: true}})
	var texts []string
	for reply, err := range NewClient(io.Discard, &stream, &printed).Ask(Request{}, func(io.Writer) error { return nil }) {
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, reply.Text)
	}
	if diff := cmp.Diff([]string{framePrefix, "no line end\x00rule\x00\n\x00"}, append(texts, printed.String())); diff != "" {
		t.Error(diff)
	}
}

func TestPlainAnswersAreWrittenAsByEncodingJSON(t *testing.T) {
	for _, text := range []string{"5", `"a\"b" <&>`, "tab\t", "é\u2028", "\xff\x7f"} {
		answer := Answer{Line: 12, Result: []byte(`[1,"a"]`), Text: text}
		if got, want := string(answer.appendPlain(nil)), string(marshal(answer))+"\n"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
