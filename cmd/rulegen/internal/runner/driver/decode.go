package driver

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/record"
	"github.com/rulegen/rulegen/runtime/show"
)

// decode stores n in v, which rules know as path. It reads what encoding/json
// does, and also unexported fields, constants by name and durations as text. It
// refuses the unknown and repeated keys that encoding/json passes over.
func (s *Session) decode(n *Node, v reflect.Value, path string) *LineError {
	t := v.Type()
	switch {
	case record.Is(t) && n.Kind != Object:
		return errorAt(n.Line, "%s: got %v, want an object", path, n)
	case record.Is(t):
		return cmp.Or(s.decodeStruct(n, v, path), requireFields(n, t, path))
	case record.IsNull(t) && n.Kind == Null:
		return nil
	case record.IsNull(t) && n.Kind != Object:
		v.Field(1).SetBool(true)
		return s.decode(n, v.Field(0), path)
	}
	if n.Kind == Null {
		if _, readsItself := v.Addr().Interface().(json.Unmarshaler); readsItself && !isSingle(t) {
			return s.decodeLeaf(n, v, path)
		}
		s.facts.Mark(v, path)
		return nil
	}
	if n.Kind == String && s.decodeName(n.Text, v) {
		return nil
	}
	if t.Kind() == reflect.Pointer {
		if v.IsNil() {
			v.Set(reflect.New(t.Elem()))
		}
		return s.decode(n, v.Elem(), path)
	}
	if s.fraction.IsValid() && s.isDecimal(t) {
		number, ok := new(big.Rat).SetString(string(n.Raw))
		if !ok {
			return errorAt(n.Line, "%s: the number %v is out of range", path, n)
		}
		v.Set(s.fraction.Call([]reflect.Value{reflect.ValueOf(number.RatString())})[0])
		return nil
	}
	if t == reflect.TypeFor[time.Time]() { // whose own method takes more than RFC 3339
		return errorAt(n.Line, "%s: got %v, want %s", path, n, s.wanted(v))
	}
	switch v.Addr().Interface().(type) {
	case json.Unmarshaler, encoding.TextUnmarshaler:
		return s.decodeLeaf(n, v, path)
	}
	switch kind := t.Kind(); {
	case kind == reflect.Struct && n.Kind == Object:
		return s.decodeStruct(n, v, path)
	case kind == reflect.Map && n.Kind == Object:
		return s.decodeMap(n, v, path)
	case (kind == reflect.Slice || kind == reflect.Array) && n.Kind == Array:
		return s.decodeList(n, v, path)
	}
	return s.decodeLeaf(n, v, path)
}

// requireFields refuses an object that lacks what a record of type t requires.
func requireFields(n *Node, t reflect.Type, path string) *LineError {
	for i := range t.NumField() {
		name := show.FieldName(t.Field(i))
		gives := func(member *Node) bool { return strings.EqualFold(member.Key, name) && member.Kind != Null }
		if !record.Optional(t.Field(i).Type) && !slices.ContainsFunc(n.Children, gives) {
			return errorAt(n.Line, "%s needs a value, and is absent or null", strings.TrimPrefix(path+"."+name, "."))
		}
	}
	return nil
}

// decodeName reads text that stands for a value of another kind.
func (s *Session) decodeName(text string, v reflect.Value) bool {
	switch {
	case v.Type() == reflect.TypeFor[time.Duration]():
		d, ok := parseDuration(text)
		v.SetInt(int64(d))
		return ok
	case v.Type() == reflect.TypeFor[time.Time]():
		t, ok := parseTime(text)
		v.Set(reflect.ValueOf(t))
		return ok
	case v.Kind() == reflect.String:
		return false // "Gold" is that text, even if the constant Gold is "gold"
	}
	for _, candidate := range s.namesFor(v.Type()) {
		if candidate.name == text {
			v.Set(reflect.ValueOf(candidate.value))
			return true
		}
	}
	return false
}

// namesFor returns the constants and variables that can stand for a t.
func (s *Session) namesFor(t reflect.Type) []named {
	var names []named
	for _, constant := range s.constants {
		if reflect.TypeOf(constant.value) == t {
			names = append(names, constant)
		}
	}
	isObject := t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct
	if !isObject && t.Kind() != reflect.Func && (t.Kind() != reflect.Interface || t.NumMethod() == 0) {
		return names
	}
	for _, variable := range s.variables {
		pointer := reflect.ValueOf(variable.value)
		for _, v := range []reflect.Value{pointer.Elem(), pointer} {
			if v.Type().AssignableTo(t) && v.Interface() != nil {
				names = append(names, named{variable.name, v.Interface()})
				break
			}
		}
	}
	return names
}

// parseTime takes RFC 3339 as databases and scripts write it too: with a space
// for the T, or a shorter offset. A time with no offset would be a guess.
func parseTime(text string) (time.Time, bool) {
	text = strings.Replace(text, " ", "T", 1)
	if sign := strings.LastIndexAny(text, "+-"); sign > len("2006-01-02") {
		switch offset := text[sign+1:]; len(offset) {
		case len("07"):
			text += ":00"
		case len("0700"):
			text = text[:sign+1] + offset[:2] + ":" + offset[2:]
		}
	}
	t, err := rulegen.ParseTime(text)
	return t, err == nil
}

// parseDuration adds the whole days of the rules language to Go's units.
func parseDuration(text string) (time.Duration, bool) {
	if count, rest, ok := strings.Cut(text, "d"); ok {
		digits := strings.TrimPrefix(count, "-")
		days, err := strconv.ParseUint(digits, 10, 32)
		if err != nil {
			return 0, false
		}
		text = fmt.Sprintf("%s%dh%s", strings.TrimSuffix(count, digits), 24*days, rest)
	}
	d, err := time.ParseDuration(text)
	return d, err == nil
}

func (s *Session) decodeLeaf(n *Node, v reflect.Value, path string) *LineError {
	raw := n.Raw
	if n.Kind == Number && (v.CanInt() || v.CanUint()) && strings.ContainsAny(string(raw), ".eE") {
		// Spreadsheets and data frames write the integer 3 as 3.0.
		if number, ok := new(big.Rat).SetString(string(raw)); ok && number.IsInt() && number.Num().BitLen() <= 64 {
			raw = []byte(number.RatString())
		}
	}
	// Eval keeps numbers exact even in a list of mixed kinds.
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if s.fraction.IsValid() {
		decoder.UseNumber()
	}
	// A type that reads a time itself would put it in the host's zone if their offsets agreed.
	host := time.Local
	time.Local = time.UTC
	err := decoder.Decode(v.Addr().Interface())
	time.Local = host
	if err == nil {
		return nil
	}
	if _, mismatch := err.(*json.UnmarshalTypeError); !mismatch {
		return errorAt(n.Line, "%s: %v", path, err)
	}
	return errorAt(n.Line, "%s: got %v, want %s", path, n, s.wanted(v))
}

// wanted describes the JSON that v takes.
func (s *Session) wanted(v reflect.Value) string {
	t := v.Type()
	var want string
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		want = `a time with its zone, such as "2026-01-31T09:00:00Z"`
	case t.String() == "calendar.Date": // which the driver does not import, so that only its users get it
		want = `a date such as "2026-01-31"`
	case t == reflect.TypeFor[time.Duration]():
		want = `a duration such as "1h30m"`
	case kind == reflect.String:
		return "text in double quotes"
	case kind == reflect.Bool:
		want = "true or false"
	case v.CanInt(), v.CanUint():
		want = "a whole number that fits in " + kind.String()
	case v.CanFloat():
		want = "a number that fits in " + kind.String()
	case kind == reflect.Slice, kind == reflect.Array:
		want = "a list"
	case kind == reflect.Struct, kind == reflect.Map:
		want = "an object"
	default:
		want = "null or the name of a Go variable that is a " + t.String()
	}
	var names []string
	for _, candidate := range s.namesFor(t) {
		names = append(names, strconv.Quote(candidate.name))
	}
	if names != nil {
		want += ", or one of " + listSome(names)
	}
	return want
}

func listSome(names []string) string {
	const most = 20
	if len(names) > most {
		names = append(slices.Clip(names[:most]), "…")
	}
	return strings.Join(names, ", ")
}

func listFields(fields []field) string {
	var known []string
	for _, f := range fields {
		if !f.embedded {
			known = append(known, cmp.Or(f.key, f.name))
		}
	}
	return cmp.Or(listSome(known), "none")
}

func (s *Session) decodeStruct(n *Node, v reflect.Value, path string) *LineError {
	fields := s.fieldsOf(v.Type())
	given := map[any]bool{}
	for _, member := range n.Children {
		i := findField(fields, member.Key)
		if i < 0 && s.request.IgnoreUnknown {
			continue
		} else if i < 0 {
			return unknownAt(member.Line, "unknown field %q: %s has %s", member.Key, path, listFields(fields))
		}
		inner := strings.TrimPrefix(path+"."+cmp.Or(fields[i].name, fields[i].key), ".")
		place, _ := fields[i].in(v, true)
		if given[place.Addr().Interface()] && place.Type().Size() > 0 {
			return errorAt(member.Line, "%s is given twice", inner)
		}
		given[place.Addr().Interface()] = true
		if fields[i].quoted && member.Kind == String {
			member = unquoted(member)
		}
		problem := s.decode(member, place, inner)
		if problem != nil {
			return problem
		}
	}
	s.facts.MarkFields(v, path, given)
	return nil
}

// unquoted returns the JSON value that the string n spells, or else n.
func unquoted(n *Node) *Node {
	if !json.Valid([]byte(n.Text)) {
		return n
	}
	inner, _ := parseNode([]byte(strings.TrimSpace(n.Text)), n.Line) // decoded text is UTF-8
	return inner
}

func (s *Session) decodeMap(n *Node, v reflect.Value, path string) *LineError {
	t := v.Type()
	v.Set(reflect.MakeMapWithSize(t, len(n.Children)))
	for _, member := range n.Children {
		key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		keyNode := textNode(member.Key, member.Line)
		if _, isText := key.Addr().Interface().(encoding.TextUnmarshaler); !isText && key.Kind() != reflect.String && key.Kind() != reflect.Interface {
			keyNode = unquoted(keyNode)
		}
		inner := fmt.Sprintf("%s[%q]", path, member.Key)
		problem := cmp.Or(s.decode(keyNode, key, "a key of "+path), s.decode(member, value, inner))
		if problem != nil {
			return problem
		}
		if v.MapIndex(key).IsValid() {
			return errorAt(member.Line, "%s is given twice", inner)
		}
		if s.facts.Path(value) == "" { // as a missing value in a map is
			v.SetMapIndex(key, value)
		}
		if !isSingle(t.Elem()) {
			s.facts.SetEntry(v, key, value)
		}
	}
	return nil
}

func (s *Session) decodeList(n *Node, v reflect.Value, path string) *LineError {
	count := len(n.Children)
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), count, count))
	} else if count > v.Len() {
		return errorAt(n.Line, "%s: got %d elements, want at most %d", path, count, v.Len())
	}
	for i := range v.Len() {
		inner := path + "[" + strconv.Itoa(i) + "]"
		if i >= count {
			s.facts.Mark(v.Index(i), inner)
			continue
		}
		problem := s.decode(n.Children[i], v.Index(i), inner)
		if problem != nil {
			return problem
		}
	}
	for i := 0; i < v.Len() && isSingle(v.Type()); i++ { // an array, which Go copies, is missing as a whole
		if inner := s.facts.Path(v.Index(i)); inner != "" {
			s.facts.Mark(v, inner)
			break
		}
	}
	return nil
}
