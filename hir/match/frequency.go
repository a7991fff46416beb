package match

import "github.com/rulegen/rulegen/ir/pattern"

// Frequency estimates the share of a text's bytes that are in set. The estimate affects only speed,
// never results.
func Frequency(set pattern.ByteSet) float64 {
	sum := 0.0
	for b := range set.All() {
		sum += perMille[b]
	}
	return min(sum/1000, 1)
}

// perMille holds the expected occurrences of each byte in 1,000 bytes of text. It is a rough blend
// of prose, logs and source code, and the texts that it was taken from are not recorded. Beyond
// ASCII it assumes that a pattern in some script is run on text in that script, so the figures add
// up to more than 1,000.
var perMille = func() (table [256]float64) {
	fill := func(lo, hi byte, share float64) {
		for b := range pattern.ByteRange(lo, hi).All() {
			table[b] = share
		}
	}
	fill(0x00, 0x7F, 0.05)
	fill('!', '~', 0.6)
	fill('0', '9', 5)
	for i, share := range []float64{
		57, 10, 20, 28, 85, 14, 15, 38, 48, 1.3, 7, 29, 18, 48, 56, 14, 0.8, 43, 45, 62, 22, 7, 15, 2, 15, 0.9,
	} {
		table['a'+i], table['A'+i] = share, 0.5+share/25
	}
	for b, share := range map[byte]float64{
		' ': 150, '\n': 22, '\r': 3, '\t': 3, '.': 14, ',': 10, '\'': 5, '"': 5, '-': 5, '/': 4, ':': 3,
		'_': 2, '=': 2, '?': 2, '!': 1.5, '(': 1.5, ')': 1.5, ';': 1.2, '0': 8, '1': 8, 'I': 6,
	} {
		table[b] = share
	}
	fill(0x80, 0x8F, 16) // Cyrillic and Greek small letters end in 80 to 8F and B0 to BF
	fill(0x90, 0xAF, 7)
	fill(0xB0, 0xBF, 22)
	fill(0xC0, 0xFF, 0.05)
	fill(0xC2, 0xCD, 15)  // accented Latin
	fill(0xCE, 0xDB, 200) // Greek, Cyrillic, Hebrew, Arabic: every other byte
	fill(0xE0, 0xE1, 200) // Indic scripts and Thai
	fill(0xE2, 0xE2, 5)   // punctuation and symbols
	fill(0xE3, 0xED, 55)  // Chinese, Japanese, Korean
	fill(0xEF, 0xF0, 10)
	return table
}()

// CommonText is made up of strings that fill much of prose, source code and logs, and that are far
// more common than the frequencies of their bytes suggest. A regex set's scan tries not to stop at them.
const CommonText = `It is the first of the things that you have to do, and there was nothing in the
other one which they would not have been for. What are you going to say about this? I don't know.
	// The function returns the string value of the name, or an error if the type is not in the list.
	if err != nil {
		return nil, err
	}
	for (int i = 0; i < length; i++) { const result = this.data[i]; } else { return false; }
    def test(self): import class public static void true null <div class="content"></div>
{"id": 1, "name": "text", "time": "2020-01-10T12:00:00.000Z", "level": "info", "message": "request"},
192.168.1.10 - - [10/Jan/2020:12:00:00 +0000] "GET /api/index.html HTTP/1.1" 200 "https://www.example.com/"
"Mozilla/5.0 (Windows NT 10.0; Linux; Android; Mac OS X) AppleWebKit (KHTML, like Gecko) Chrome Mobile Safari"
`
