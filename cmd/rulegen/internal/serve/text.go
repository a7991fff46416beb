package serve

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/assist"
)

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

// encodings lists the encodings that the page can write, by the name of each in a format.
var encodings = map[string]encoding.Encoding{
	"utf-8":     unicode.UTF8,
	"utf-8-bom": unicode.UTF8BOM,
	"utf-16le":  unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM),
	"utf-16be":  unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM),
}

func encodingName(content []byte) string {
	switch {
	case bytes.HasPrefix(content, []byte("\xFF\xFE")):
		return "utf-16le"
	case bytes.HasPrefix(content, []byte("\xFE\xFF")):
		return "utf-16be"
	case bytes.HasPrefix(content, []byte("\uFEFF")):
		return "utf-8-bom"
	}
	return "utf-8"
}

func encodingOf(content []byte) encoding.Encoding { return encodings[encodingName(content)] }

// A format has one letter for each line end of a file: n for LF, r for CR, and w for Windows' CRLF.
var (
	toLetters   = strings.NewReplacer("\r\n", "w", "\r", "r", "\n", "n")
	fromLetters = strings.NewReplacer("w", "\r\n", "r", "\r", "n", "\n")
)

// formatOf describes all that the page's text of a file leaves out: the encoding, and each line end.
// A file of three lines from Excel has the format "utf-8-bom www". The page stores the format with
// a draft, so that the draft can be downloaded in it even after the file has gone.
func formatOf(content []byte, decoded string) string {
	var letters strings.Builder
	for _, ending := range lineEnd.FindAllString(decoded, -1) {
		letters.WriteString(toLetters.Replace(ending))
	}
	return encodingName(content) + " " + letters.String()
}

// inFormat returns the bytes of a file, given its text with "\n" line ends and a format from
// [formatOf]. It uses UTF-8 if the format names no encoding, and LF for line ends that it does not
// list.
func inFormat(text, format string) ([]byte, error) {
	name, letters, _ := strings.Cut(format, " ")
	lines := strings.Split(text, "\n")
	letters += strings.Repeat("n", len(lines))
	for i := range len(lines) - 1 {
		lines[i] += fromLetters.Replace(letters[i : i+1])
	}
	return cmp.Or(encodings[name], unicode.UTF8).NewEncoder().Bytes([]byte(strings.Join(lines, "")))
}

// decode returns the text of a file, with its line ends unchanged. It refuses binary files, and any
// file that encoding the text again would not reproduce exactly, such as one in Latin-1.
func decode(content []byte) (string, error) {
	text, _ := encodingOf(content).NewDecoder().Bytes(content)
	back, _ := encodingOf(content).NewEncoder().Bytes(text)
	if !bytes.Equal(back, content) || bytes.IndexByte(text, 0) >= 0 {
		return "", errors.New("is not UTF-8 text; save it again in its own program, choosing the encoding UTF-8")
	}
	return string(text), nil
}

// rewrite returns the bytes to save for a draft, given the file's present content. The result has
// the same encoding. A line that was not edited keeps its bytes, and an edited line keeps its line
// end. Line ends are kept one by one because a file can mix them: Excel ends rows with CRLF, and
// lines inside a cell with LF.
func rewrite(content []byte, draft string) ([]byte, error) {
	old, err := decode(content)
	if err != nil {
		return nil, err
	}
	edits := udiff.Lines(lineEnd.ReplaceAllString(old, "\n"), draft)
	// plain and written are one position: in the text with "\n" line ends, and in old.
	plain, written := 0, 0
	place := func(offset int) int {
		for ; plain < offset; plain, written = plain+1, written+1 {
			if strings.HasPrefix(old[written:], "\r\n") {
				written++
			}
		}
		return written
	}
	usual := usualLineEnd(old)
	for i, edit := range edits {
		start, end := place(edit.Start), place(edit.End)
		lines, own := strings.Split(edit.New, "\n"), lineEnd.FindAllString(old[start:end], -1)
		if len(own) != len(lines)-1 {
			own = slices.Repeat([]string{usual}, len(lines)-1)
		}
		for j, ending := range own {
			lines[j] += ending
		}
		edits[i] = udiff.Edit{Start: start, End: end, New: strings.Join(lines, "")}
	}
	text, err := udiff.Apply(old, edits)
	if err != nil {
		return nil, err
	}
	encoded, err := encodingOf(content).NewEncoder().String(text)
	return []byte(encoded), err
}

// usualLineEnd returns the most frequent line end in a text, or "\n" if it has none.
func usualLineEnd(text string) string {
	usual, counts := "\n", map[string]int{}
	for _, ending := range lineEnd.FindAllString(text, -1) {
		counts[ending]++
		if counts[ending] > counts[usual] {
			usual = ending
		}
	}
	return usual
}

// utf16Offsets returns a table that converts a byte offset in text to an offset in UTF-16 code
// units. It is valid at the start of each character, and at the end of the text.
func utf16Offsets(text string) []int {
	offsets, count := make([]int, len(text)+1), 0
	for i, r := range text {
		offsets[i] = count
		count += assist.UTF16Len(string(r))
	}
	offsets[len(text)] = count
	return offsets
}
