package syntax

import "go/build/constraint"

// takeConstraint records the comment t, a //go:build line, as the file's build constraint. It means
// the same as in a Go file.
func (s *scanner) takeConstraint(t token) {
	expr, err := constraint.Parse(t.text)
	switch {
	case s.begun:
		s.errorf(t.start, t.end, "a //go:build line is for the whole file").Hintf("move it above the first import or declaration")
	case s.constraint != "":
		s.errorf(t.start, t.end, "a file has only one //go:build line").Hintf("join the two with &&")
	case err != nil:
		s.errorf(t.start, t.end, "this //go:build line cannot be read: %v", err)
	default:
		s.constraint = expr.String()
	}
}
