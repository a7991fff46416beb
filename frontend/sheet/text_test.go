package sheet

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func TestTextAgreesWithXText(t *testing.T) {
	marks := []string{"", "\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"}
	units := []string{"a\x00", "\x00a", "\x4e\x2d", "\x3d\xd8\x00\xde", "\xd8\x3d\xde\x00", "\x3d\xd8a\x00", "\n\x00"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		file := marks[random.IntN(len(marks))]
		for range random.IntN(4) {
			file += units[random.IntN(len(units))]
		}
		want, _, _ := transform.String(unicode.BOMOverride(transform.Nop), file)
		for _, in := range []io.Reader{strings.NewReader(file), iotest.OneByteReader(strings.NewReader(file))} {
			if got, err := io.ReadAll(Text(in)); string(got) != want || err != nil {
				t.Fatalf("%q: got %q, %v, want %q", file, got, err, want)
			}
		}
	}
}

func TestTextDoesNotWaitForMoreInput(t *testing.T) {
	in := Text(io.MultiReader(strings.NewReader("5\n"), readerFunc(func() { t.Error("it read on") })))
	if n, err := in.Read(make([]byte, 10)); n != 2 || err != nil {
		t.Errorf("got %d bytes, %v", n, err)
	}
}

type readerFunc func()

func (f readerFunc) Read([]byte) (int, error) {
	f()
	return 0, io.EOF
}
