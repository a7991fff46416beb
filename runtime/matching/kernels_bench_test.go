package matching

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// lowerCase holds 0x60 to 0x7f, and digits 0x30 to 0x3f.
var (
	lowerCase = ByteSet{Low: [16]byte([]byte(strings.Repeat("\x01", 16))), High: [16]byte{6: 1, 7: 1}}
	digits    = ByteSet{Low: lowerCase.Low, High: [16]byte{3: 1}}
)

// BenchmarkKernels finds nothing in texts of several sizes.
func BenchmarkKernels(b *testing.B) {
	type search struct {
		name string
		run  func(s string)
	}
	run := &Run{Length: 12, Set: digits}
	searches := []search{
		{"strings.IndexByte", func(s string) { _ = strings.IndexByte(s, '0') }},
		{"IndexIn", func(s string) { IndexIn(s, 0, &digits) }},
		{"LastIndexIn", func(s string) { LastIndexIn(s, 0, len(s), &digits) }},
		{"Run", func(s string) { run.Next(s, 0) }},
	}
	for count := uint8(1); count <= 4; count++ {
		sets := Sets{Count: count, Offset: [4]uint8{0, 1, 2, 3}, Set: [4]ByteSet{digits, digits, digits, digits}}
		teddy := Teddy(sets)
		bytes := Bytes{Count: count, Offset: [3]uint8{0, 3, 5}, Value: [3]uint8{'0', '1', '2'}}
		searches = append(searches,
			search{fmt.Sprint("Sets", count), func(s string) { sets.Next(s, 0) }},
			search{fmt.Sprint("Teddy", count), func(s string) { teddy.Next(s, 0) }})
		if count <= 3 {
			folded := bytes
			folded.Or = [3]uint8{0x20, 0x20, 0x20}
			searches = append(searches, search{fmt.Sprint("Folded", count), func(s string) { folded.Next(s, 0) }})
			searches = append(searches, search{fmt.Sprint("Bytes", count), func(s string) { bytes.Next(s, 0) }})
		}
	}
	for _, search := range searches {
		for _, size := range []int{12, 50, 150, 1 << 19} {
			s := strings.Repeat("x", size+3)[3:]
			b.Run(fmt.Sprint(search.name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for range b.N {
					search.run(s)
				}
			})
		}
	}
}

// BenchmarkSetLoop skips words of 5 to 60 bytes. Each call waits for the last
// one's result, as in a matcher.
func BenchmarkSetLoop(b *testing.B) {
	r := rand.New(rand.NewPCG(6, 6))
	var text strings.Builder
	for range 1 << 16 {
		text.WriteString(strings.Repeat("x", 5+r.IntN(56)) + " ")
	}
	s, at := text.String(), 0
	b.ResetTimer()
	for range b.N {
		if at = IndexNotIn(s, at, &lowerCase) + 1; at == len(s) {
			at = 0
		}
	}
}

// BenchmarkPortable compares the loops of portable code with the searches of package strings, on
// random words with the letter frequencies of English.
func BenchmarkPortable(b *testing.B) {
	const letters = "eeeeeeeeeeeetttttttttaaaaaaaaooooooooiiiiiiinnnnnnnsssssshhhhhhrrrrrrddddlllluuucccmmwwffggyyppbvk                  ,"
	r, text := rand.New(rand.NewPCG(7, 7)), make([]byte, 1<<18)
	for i := range text {
		text[i] = letters[r.IntN(len(letters))]
		if r.IntN(400) == 0 {
			text[i] = "S!?;"[r.IntN(4)]
		}
	}
	s := string(text)
	// measure times search, which returns the position from which to go on.
	measure := func(name string, search func(from int) int) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(s)))
			for range b.N {
				for from := 0; from < len(s); {
					from = search(from)
				}
			}
		})
	}
	afterBlock := func(base int, mask uint64) int {
		if mask == 0 {
			return len(s)
		}
		return base + filterBlock
	}
	for _, phrase := range []string{"Some phrase", "that phrase"} {
		f := &Bytes{Count: 2, Offset: [3]uint8{0, 5}, Value: [3]uint8{phrase[0], phrase[5]}}
		measure(phrase+"/strings", func(from int) int { return Index(s, from, phrase) + 1 })
		measure(phrase+"/loop", func(from int) int { return afterBlock(nextBytesPortable(f, s, from)) })
	}
	for _, chars := range []string{"!?;", " ,;"} {
		f := &Sets{Count: 1, Set: [4]ByteSet{asciiSet(chars)}}
		measure(chars+"/strings", func(from int) int {
			if passed := strings.IndexAny(s[from:], chars); passed >= 0 {
				return from + passed + 1
			}
			return len(s)
		})
		measure(chars+"/filter loop", func(from int) int { return afterBlock(nextSetsPortable(f, s, from)) })
		measure(chars+"/run loop", func(from int) int { return scanForwardPortable(s, from, &f.Set[0], seekMembers) + 1 })
	}
}
