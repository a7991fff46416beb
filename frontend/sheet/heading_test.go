package sheet

import (
	"strings"
	"testing"
)

func TestHeadingOfAListOfText(t *testing.T) {
	for _, c := range []struct {
		first, list string
		isHeading   bool
	}{
		{"apple", "Fruits", false},
		{"Mexico City", "Cities", false},
		{"USA", "Served", false},
		{"admin", "AdminUsers", false},
		{"Zone 1", "Zones", false},
		{"ann@shop.zone", "Blocked", false},
		{"fruit", "RipeFruits", true},
		{"Berry", "Berries", true},
		{"Blocked countries", "Blocked", true},
		{"Postal code", "Served", true},
		{"ID", "Served", true},
		{"都市", "都市", true},
	} {
		if got := NamesColumn(c.first, c.list); got != c.isHeading {
			t.Errorf("%q in %s: taken for a heading is %v", c.first, c.list, got)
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

func TestWordsAboveCodesAreAHeading(t *testing.T) {
	for column, want := range map[string]bool{
		"embargoed,IR,KP":             true,
		"Airport,FRA,JFK":             true,
		"PLZ,01001,01067":             true,
		"Germany,USA,UK":              false,
		"Germany,UK":                  false,
		"USA,DE,FR":                   false,
		"localhost,10.0.0.1,10.0.0.2": false,
		"admin,user1,user2":           false,
		"Chicago,St. Louis,St. Cloud": false,
		"adidas,Nike,Puma":            false,
		"東京,NY,LA":                    false,
		"SW1A,E1,N1":                  false,
	} {
		cells := strings.Split(column, ",")
		if got := HeadsCodes(cells[0], cells[1:]); got != want {
			t.Errorf("%q: the first cell taken for a heading is %v", column, got)
		}
	}
}
