package patternfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
)

var (
	// commentLine matches a line that starts as comments commonly do, and captures the marker. A #
	// before an operator, as in #\d+ or #[0-9a-f]{6}, starts a pattern.
	commentLine = regexp.MustCompile(`^(?:(#)(?:$|[^\\\[({+*?.|])|(//|/\*|;|!|--)(?:$|\s))`)

	// trailingComment matches a remark after a pattern, and captures its marker.
	trailingComment = regexp.MustCompile(`\S\s+(#|//|;|--)\s+[\pL\d]|\S(?:\t|\s\s)(#)\pL`)

	// allowsComments matches a pattern that starts by setting the flag x, under which # begins a comment.
	allowsComments = regexp.MustCompile(`^\(\?[imsUu]*x[imsUu]*\)`)

	conflictMarkers = regexp.MustCompile(`(?ms)^(<<<<<<< [^\n]*)$.*^=======$.*^>>>>>>> `)
)

// lines adds the patterns of a file that has one to a line.
func (r *reader) lines(source *diag.Source) {
	if at := conflictMarkers.FindStringSubmatchIndex(source.Text); at != nil {
		r.problems.Errorf(source.Range(at[2], at[3]), "this file has the markers of a merge conflict").Hintf("resolve the conflict")
		return
	}
	start := 0
	for line := range strings.SplitSeq(source.Text, "\n") {
		at := source.Range(start, start+len(line))
		start += len(line) + 1
		line = strings.TrimPrefix(line, "\ufeff") // files that were concatenated keep their byte order marks
		trimmed := strings.TrimSpace(line)
		// With comments "# ", a # by itself is an empty comment.
		if trimmed == "" || r.Comments != nil && *r.Comments != "" && strings.HasPrefix(trimmed+" ", *r.Comments) {
			continue
		}
		r.checkLine(line, trimmed, at)
		r.add(line, at, inherited{})
	}
}

// checkLine reports an error if a line of a pattern file looks like a comment, seems to end in one,
// or has white space around it, since all that would become part of the pattern. trimmed is the
// line without white space at its ends.
func (r *reader) checkLine(line, trimmed string, at diag.Range) {
	marker := commentLine.FindStringSubmatch(trimmed)
	switch isDeclared := r.Comments != nil; {
	case !isDeclared && (marker != nil || r.Literal && trimmed[0] == '#'):
		start := "#"
		if marker != nil {
			start = marker[1] + marker[2]
		}
		r.problems.Errorf(at, "this line looks like a comment, but would be a pattern").
			Hintf(`after the file's name, write comments %q to skip such lines, or comments "" if every line is a pattern`, start)
	case r.Literal && r.endsInComment(trimmed):
		r.problems.Errorf(at, "this line seems to end in a comment, which would be part of its text").
			Hintf(`move the comment to a line of its own; or, if it belongs to the text, keep the texts in a JSON list, or write comments "" after the file's name`)
	case r.endsInComment(trimmed):
		r.problems.Errorf(at, "this line seems to end in a comment, which would be part of its pattern").
			Hintf(`move the comment to a line of its own; or, if it belongs to the pattern, put its first character in brackets, as in [#], or write comments "" after the file's name`)
	case trimmed != line && r.Literal:
		r.problems.Errorf(at, "the space around this line would be part of its text").Hintf("remove it or, if it is meant, keep the texts in a JSON list")
	case trimmed != line && !strings.HasSuffix(trimmed, `\`):
		r.problems.Errorf(at, "the space around this line would be part of its pattern").Hintf("remove it or, if it is meant, write [ ]")
	}
}

// endsInComment reports whether a line seems to have a remark after its pattern. The remark starts
// with the marker that the rules name or, if they name none, with # or //.
func (r *reader) endsInComment(line string) bool {
	if !strings.ContainsAny(line, " \t") {
		return false
	}
	return slices.ContainsFunc(trailingComment.FindAllStringSubmatch(line, -1), func(found []string) bool {
		marker := found[1] + found[2]
		if marker == "#" && !r.Literal && allowsComments.MatchString(line) {
			return false
		}
		if r.Comments == nil {
			return marker == "#" || marker == "//"
		}
		return marker == strings.TrimSpace(*r.Comments)
	})
}
