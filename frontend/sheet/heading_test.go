package sheet

import "testing"

func TestHeadingOfAListOfText(t *testing.T) {
	for _, c := range []struct {
		first, second, list string
		isHeading           bool
	}{
		{"apple", "pear", "Fruits", false},
		{"New York", "Bonn", "Served", false},
		{"USA", "UK", "Served", false},
		{"ann@shop.zone", "bo@example.com", "Blocked", false},
		{"fruit", "apple", "RipeFruits", true},
		{"Berry", "Currant", "Berries", true},
		{"Postal code", "Unknown", "Served", true},
		{"ID", "DE", "Served", true},
		{"stadt", "Bonn", "Served", true},
		{"PLZ", "01001", "Served", true},
		{"都市", "東京", "都市", true},
	} {
		if got := NamesColumn(c.first, c.list) || !LookAlike(c.first, c.second); got != c.isHeading {
			t.Errorf("%q above %q in %s: taken for a heading is %v", c.first, c.second, c.list, got)
		}
	}
}

func TestTitleThatCouldBeAHeading(t *testing.T) {
	for text, header := range map[string]int{
		"Rates\n\ncountry;rate\nDE;0,19\n":   3,
		"Rate,,\ncountry,rate\nDE,0.19\n":    2,
		"Rates [2027]\ncountry\nDE\n":        2,
		"country\nDE\nrate\n":                1,
		"Rates.country\nDE\nrate\n":          1,
		"country,note\nDE,x\nrate,country\n": 1,
	} {
		s, err := OpenRecords([]byte(text), "", "Rates", Headings{Names: []string{"country", "rate", "Rates"}})
		if err != nil || s.Header.Number != header {
			t.Errorf("%q: got %v, %v; want the header in row %d", text, s, err, header)
		}
	}
}
