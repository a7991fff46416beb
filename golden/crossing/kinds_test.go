package crossing_test

// A kind is a type of the rules language, with some of its values.
type kind struct {
	Name   string
	Type   string // as written in a .rules file
	Import string // the package that Type needs, if any
	// Values differ from each other. If the kind is Ordered, they ascend.
	Values  []value
	Ordered bool
	// These mark a kind that the language does not allow in a cell, as the key of a map, beside a
	// loose value, or in a range.
	NoCell, NoKey, NoLoose, NoRange bool
}

// Ranged reports whether the kind's values can be the ends of a range.
func (k kind) Ranged() bool { return k.Ordered && !k.NoRange }

// A value is one value of a kind, as users write it in each place.
type value struct {
	Literal string // in a rule
	Cell    string // in a table or a data sheet
	// JSON has one or more spellings, which must all count as this value.
	JSON []string
}

// number returns a value that is written in the same way everywhere. JSON may have more spellings.
func number(text string, spellings ...string) value {
	return value{text, text, append(spellings, text)}
}

// called returns a value that a rule writes as function("text"), a cell as that text, and JSON in quotes.
func called(function, text string, spellings ...string) value {
	return value{function + `("` + text + `")`, text, append(spellings, `"`+text+`"`)}
}

// kinds has, for each kind, the values that a careless conversion would confuse: neighbours that
// are one float64, one instant in two zones, text that looks like a number.
var kinds = []kind{
	{Name: "integer", Type: "int64", Ordered: true, Values: []value{
		number("-9223372036854775807"), number("0", "-0", "0.0"), number("100", "1e2"),
		number("9007199254740992"), number("9007199254740993"),
	}},
	{Name: "float", Type: "float64", Ordered: true, Values: []value{
		number("-0.5"), number("0", "-0.0"), number("0.1", "1e-1"), number("0.3"), number("1234.5"),
	}},
	{Name: "decimal", Type: "decimal", Ordered: true, Values: []value{
		number("-0.01"), number("0", "0.00"), number("0.1", "0.10", "1e-1"), number("0.10000000000000000001"),
		number("12345678901234567890.5"),
	}},
	{Name: "big", Type: "*big.Int", Import: "math/big", Ordered: true, NoKey: true, Values: []value{
		number("-1"), number("0"),
		{`decimal("100000000000000000000")`, "100000000000000000000", []string{"100000000000000000000"}},
		{`decimal("100000000000000000001")`, "100000000000000000001", []string{"100000000000000000001"}},
	}},
	{Name: "date", Type: "date", Ordered: true, Values: []value{
		called("date", "0001-01-01"), called("date", "1969-12-31"), called("date", "2024-02-29"), called("date", "9999-12-31"),
	}},
	{Name: "time", Type: "time.Time", Ordered: true, Values: []value{
		called("time", "1500-01-01T00:00:00Z"),
		called("time", "2026-01-31T09:00:00+08:00", `"2026-01-31T01:00:00Z"`, `"2026-01-30T20:00:00-05:00"`),
		called("time", "2026-01-31T01:00:00.000000001Z"),
		called("time", "9999-12-31T00:00:00Z"),
	}},
	{Name: "duration", Type: "time.Duration", Ordered: true, Values: []value{
		{"-1s", "-1s", []string{`"-1s"`}}, {"1ns", "1ns", []string{`"1ns"`}},
		{"90m", "1h30m", []string{`"90m"`, `"1h30m"`}}, {"7d", "7d", []string{`"7d"`, `"168h"`}},
	}},
	{Name: "text", Type: "string", Ordered: true, NoRange: true, Values: []value{
		{`"007"`, "007", []string{`"007"`}}, {`"07"`, "07", []string{`"07"`}}, {`"A"`, "A", []string{`"A"`}},
		{`"a"`, "a", []string{`"a"`, `"\u0061"`}}, {`"é"`, "é", []string{`"é"`, `"\u00e9"`}},
	}},
	{Name: "bool", Type: "bool", NoKey: true, Values: []value{
		{"false", "false", []string{"false"}}, {"true", "true", []string{"true"}},
	}},
	{Name: "enum", Type: "Speed", Values: []value{
		{`"standard"`, "standard", []string{`"standard"`}}, {`"next day"`, "next day", []string{`"next day"`}},
	}},
	{Name: "record", Type: "Payment", NoCell: true, NoKey: true, NoLoose: true, Values: []value{
		{`{amount: 1.5}`, "", []string{`{"amount": 1.50}`, `{"amount": 1.5, "at": null}`}},
		{`{amount: 1.5, at: time("2026-01-31T01:00:00Z")}`, "", []string{`{"amount": 1.5, "at": "2026-01-31T09:00:00+08:00"}`}},
		{`{amount: 2}`, "", []string{`{"amount": 2}`}},
	}},
}
