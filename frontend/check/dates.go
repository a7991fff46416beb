package check

import (
	_ "embed"
	"go/constant"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// zoneList is one line of comment, followed by the names of the IANA time zones. The checker does
// not ask the machine's own database, which may be absent, have extra names, or ignore case.
//
//go:embed zones.txt
var zoneList string

var zones = sync.OnceValue(func() []string { return strings.Fields(zoneList[strings.Index(zoneList, "\n"):]) })

// knownZone returns false, and reports an error, if a call passes a constant time zone that does
// not exist.
func (c *checker) knownZone(form *ir.Form, args []operand) bool {
	if !form.TakesZone || args[1].constant() == nil || c.expectingFailure {
		return true
	}
	name := constant.StringVal(args[1].constant())
	if slices.Contains(zones(), name) {
		return true
	}
	d := c.errorf(args[1].at, "unknown time zone %.64q", name).Hintf(`name a zone of the IANA database, such as "Europe/Berlin" or "UTC"`)
	city := "/" + strings.ToLower(strings.ReplaceAll(name, " ", "_"))
	if i := slices.IndexFunc(zones(), func(zone string) bool { return strings.HasSuffix("/"+strings.ToLower(zone), city) }); i >= 0 {
		d.Hintf("did you mean %q?", zones()[i]).Replace(strconv.Quote(zones()[i]))
	} else if near := diag.Nearest(name, zones()); near != "" && strings.Contains(name, "/") {
		d.Hintf("did you mean %q?", near).Replace(strconv.Quote(near))
	}
	return false
}

// dateMethods are the methods of a time that a date has too.
var dateMethods = []string{"Year", "Month", "Day", "Weekday", "YearDay", "Format"}

// receiver returns the value from which to select the member name. That is x itself, except that a
// date becomes its midnight as a time.Time, to get methods such as Year.
func (c *checker) receiver(x operand, name *syntax.Name) operand {
	if x.kind() != ir.KindDate || c.hasMember(x.Type(), name.Value) {
		return x
	}
	if slices.Contains(dateMethods, name.Value) {
		return c.builtin(x.at, ir.FuncMidnight, x)
	}
	c.offerDateMethods(name)
	c.errorf(name.Range, "%s has no method %s", x, name.Value).
		Hintf("a date has %s; to count and move, write days(a, b), addDays(d, n) or addMonths(d, n)", strings.Join(dateMethods, ", ")).
		Suggest(name.Value, dateMethods)
	return invalid
}

// hintAtDates adds a hint on how to convert x to the kind want, where either x or want is a date.
func hintAtDates(d *diag.Diagnostic, x operand, want ir.Kind) {
	switch have := x.kind(); {
	case want == ir.KindDate && have == ir.KindString:
		d.Hintf("write date(%s)", x)
	case want == ir.KindDate && have == ir.KindTime:
		d.Hintf(`the day of a time depends on the zone: write date(%s, "Europe/Berlin")`, x)
	case want == ir.KindTime && have == ir.KindDate:
		d.Hintf(`a date is no instant; turn the time into a date, as in date(t, "Europe/Berlin")`)
	case want == ir.KindString && have == ir.KindDate:
		d.Hintf("to make text of it, write string(%s)", x)
	}
}

// hintAtDateArithmetic adds a hint that names the built-in to use instead of `x op y`, if x or y is
// a date.
func hintAtDateArithmetic(d *diag.Diagnostic, op ir.ArithOp, x, y operand) {
	switch a, b := x.kind() == ir.KindDate, y.kind() == ir.KindDate; {
	case a && b && op == ir.Sub:
		d.Hintf("write days(%s, %s), or months(…) or years(…)", y, x)
	case a && y.kind() == ir.KindTime:
		hintAtDates(d, y, ir.KindDate)
	case b && x.kind() == ir.KindTime:
		hintAtDates(d, x, ir.KindDate)
	case a || b:
		d.Hintf("to move a date, write addDays(d, n) or addMonths(d, n); n may be negative")
	}
}
