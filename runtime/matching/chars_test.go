package matching

import (
	"math/rand/v2"
	"testing"
	"unicode/utf8"
)

// edgeBytes are those at which the rules of UTF-8 change.
const edgeBytes = "\x00\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xec\xed\xee\xef\xf0\xf1\xf4\xf5\xf8\xff"

func TestDecodingAgreesWithUTF8(t *testing.T) {
	var try func(s string)
	try = func(s string) {
		for i := range len(edgeBytes) {
			s := s + edgeBytes[i:i+1]
			char, width := utf8.DecodeRuneInString(s)
			only := CharSet{High: []rune{char, char}}
			if end, count := only.Skip(s, 0, 1); end != width || count != 1 {
				t.Fatalf("Skip passes %d bytes of %q as %U, want %d", end, s, char, width)
			}
			wide, text := CharSet{High: []rune{0x700, 0xFFFC}}, "语"+s+"x"
			if end, _ := wide.Skip(text, 0, 2); (end == 3+width) != (char >= 0x700 && char <= 0xFFFC) || end != 3 && end != 3+width {
				t.Fatalf("Skip passes %d bytes of %q", end, text)
			}
			if got, gotWidth := wideChar(s, 0); got != char || gotWidth != width {
				t.Fatalf("wideChar(%q) = %U, %d", s, got, gotWidth)
			}
			if last, lastWidth := utf8.DecodeLastRuneInString(s); last >= utf8.RuneSelf {
				if got, gotWidth := wideCharBefore(s, len(s)); got != last || gotWidth != lastWidth {
					t.Fatalf("wideCharBefore(%q) = %U, %d", s, got, gotWidth)
				}
			}
			if len(s) < utf8.UTFMax {
				try(s)
			}
		}
	}
	try("")
}

func TestBackChars(t *testing.T) {
	r := rand.New(rand.NewPCG(10, 10))
	for range 5000 {
		s := randomText(r, r.IntN(40), "x", "x", "é", "语", "𝛑", []string{"x", "\xaf", "\xe8"}[r.IntN(3)])
		floor, count := r.IntN(len(s)/4+1), r.IntN(30)
		want := len(s)
		for range count {
			want = max(PreviousChar(s, want), floor)
		}
		if got := BackChars(s, floor, len(s), count); got > want || got < floor || got < want && utf8.ValidString(s) {
			t.Fatalf("%d characters back in %q, down to %d: got %d, want %d", count, s, floor, got, want)
		}
	}
}
