package api

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/scratch/internal/rulegen"
)

var (
	regexes = []rulegen.Regex{Setting, Date, Spaces, Nothing, Either, Tangle}
	samples = []string{"", " ", "x", `id=7 name="ß" flag`, "2031-04-09", " 语 \xff", "#x1", "xyxz yz", "xyxy"}
)

// arguments returns every list of sample values that fits a method's parameters.
func arguments(method reflect.Type, groups []int, text string) [][]reflect.Value {
	templates := []string{text, "", "[$0 ${1}x $1x $2 $$ $value ${n} $ ${ ${1 $01 $9 $1234567890 $é]"}
	lists := [][]reflect.Value{nil}
	for i := range method.NumIn() {
		var choices []reflect.Value
		add := func(value reflect.Value) {
			if value.Type() == method.In(i) {
				choices = append(choices, value)
			}
		}
		for _, template := range templates {
			add(reflect.ValueOf(template))
			add(reflect.ValueOf(slices.Clip([]byte(template))))
		}
		for n := -1; n <= 3; n++ {
			add(reflect.ValueOf(n))
		}
		add(reflect.ValueOf(groups))
		add(reflect.ValueOf(strings.ToUpper))
		add(reflect.ValueOf(func(match []byte) []byte { return slices.Concat(match, match) }))
		if method.NumIn() == 4 && i == 2 {
			choices = choices[:1] // Expand's groups refer to the text
		}
		var longer [][]reflect.Value
		for _, list := range lists {
			for _, choice := range choices {
				longer = append(longer, append(slices.Clone(list), choice))
			}
		}
		lists = longer
	}
	return lists
}

func TestEveryMethodOfRegexp(t *testing.T) {
	leftOut := regexp.MustCompile(`Reader|^(Longest|Copy|UnmarshalText|LiteralPrefix)$`)
	for _, re := range regexes {
		want := regexp.MustCompile(re.String())
		for i := range reflect.TypeOf(want).NumMethod() {
			name, theirs := reflect.TypeOf(want).Method(i).Name, reflect.ValueOf(want).Method(i)
			if leftOut.MatchString(name) {
				continue
			}
			for _, text := range samples {
				for _, args := range arguments(theirs.Type(), want.FindStringSubmatchIndex(text), text) {
					got, want := reflect.ValueOf(re).MethodByName(name).Call(args)[0], theirs.Call(args)[0]
					if !reflect.DeepEqual(got.Interface(), want.Interface()) {
						t.Errorf("%s: %s%q = %#v, want %#v", re, name, args, got, want)
					}
				}
			}
		}
	}
}

func TestResultsDoNotShareCapacity(t *testing.T) {
	all := Setting.FindAllStringIndex("a b c", -1)
	_ = append(all[0], 9)
	if want := [][]int{{0, 1}, {2, 3}, {4, 5}}; !reflect.DeepEqual(all, want) {
		t.Errorf("after appending to one result, all = %v", all)
	}
}

func TestParse(t *testing.T) {
	if got, ok := Setting.Parse("7 limit=30"); !ok || got != (SettingGroups{UserID: "limit", Value: "30"}) {
		t.Errorf("Parse = %+v, %v", got, ok)
	}
	if got, ok := Setting.Parse("flag"); !ok || got != (SettingGroups{UserID: "flag"}) {
		t.Errorf("Parse with a group that takes no part = %+v, %v", got, ok)
	}
	if got, ok := Setting.Parse("7"); ok || got != (SettingGroups{}) {
		t.Errorf("Parse without a match = %+v, %v", got, ok)
	}
	if got, _ := Either.Parse("#x"); got.N != "x" {
		t.Errorf("Parse with a repeated name = %+v", got)
	}
}

func TestAllocations(t *testing.T) {
	many, tangled := strings.Repeat("key=1 ", 4000), strings.Repeat("xy", 200)+"z"
	for name, c := range map[string]struct {
		most float64
		call func()
	}{
		"MatchString":  {0, func() { Setting.MatchString(many); Date.MatchString("2031-04-09"); Tangle.MatchString(tangled) }},
		"AppendGroups": {0, func() { Setting.AppendGroups(make([]int, 0, 6), many); Spaces.AppendGroups(make([]int, 0, 2), many) }},
		"no match": {0, func() {
			Date.AppendGroups(nil, many)
			Date.FindStringSubmatch(many)
			Date.FindAllStringSubmatchIndex(many, -1)
		}},
		"Parse": {0, func() { Setting.Parse(many) }},
		"Spans": {0, func() {
			for range Setting.Spans(many) {
			}
		}},
		"FindAll":    {25, func() { Setting.FindAllStringSubmatch(many, -1) }},
		"ReplaceAll": {4, func() { Setting.ReplaceAllString(many, "$value:$1") }},
		"Split":      {14, func() { Setting.Split(many, -1) }},
	} {
		if got := testing.AllocsPerRun(20, c.call); got > c.most {
			t.Errorf("%s allocates %v times, want at most %v", name, got, c.most)
		}
	}
}

// TestShared uses the pooled stack, and the tables that are read on first use, from many goroutines.
func TestShared(t *testing.T) {
	want := regexp.MustCompile(Tangle.String())
	var running sync.WaitGroup
	for worker := range 8 {
		running.Add(1)
		go func() {
			defer running.Done()
			for round := range 20 {
				text := strings.Repeat("xy", 10*worker+round) + []string{"z", "! xz"}[round%2]
				if got := Tangle.FindStringSubmatchIndex(text); !slices.Equal(got, want.FindStringSubmatchIndex(text)) {
					t.Errorf("FindStringSubmatchIndex(%q) = %v", text, got)
				}
			}
		}()
	}
	running.Wait()
}
