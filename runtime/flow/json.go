package flow

import (
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"strings"
)

// This file writes JSON and splits it into values by hand, because encoding/json spends far longer
// on reflection than a flow's few values take. The splitting assumes input that json.Valid has
// accepted.

const whiteSpace = " \t\r\n"

func appendQuoted(out []byte, text string) []byte {
	if strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c == '"' || c == '\\' }) {
		quoted, _ := json.Marshal(text) // cannot fail for a string
		return append(out, quoted...)
	}
	return append(append(append(out, '"'), text...), '"')
}

// appendKey appends `"key":` to an unfinished JSON object, after a comma unless it is the first
// key.
func appendKey(out []byte, key string) []byte {
	return append(appendQuoted(appendComma(out), key), ':')
}

func appendComma(out []byte) []byte {
	if last := out[len(out)-1]; last == '{' || last == '[' {
		return out
	}
	return append(out, ',')
}

func appendText(out []byte, key, text string) []byte { return appendQuoted(appendKey(out, key), text) }

func appendTagged(out []byte, tag, text string) []byte {
	return append(appendText(append(out, '{'), tag, text), '}')
}

// A jsonValue is the source text of one JSON value, or "" for a value that is absent.
type jsonValue string

func (v jsonValue) isObject() bool  { return strings.HasPrefix(string(v), "{") }
func (v jsonValue) isArray() bool   { return strings.HasPrefix(string(v), "[") }
func (v jsonValue) isMissing() bool { return v == "" || v == "null" }

// text decodes v as a JSON string, and reports whether it is one. The result may share memory with
// v.
func (v jsonValue) text() (string, bool) {
	if !strings.HasPrefix(string(v), `"`) {
		return "", false
	}
	if !strings.Contains(string(v), `\`) {
		return string(v[1 : len(v)-1]), true
	}
	var text string
	err := json.Unmarshal([]byte(v), &text)
	return text, err == nil
}

// tagged returns "1s" for v = {"duration":"1s"} and tag = "duration". It reports false unless v is
// an object that has only that key, with a string.
func (v jsonValue) tagged(tag string) (text string, ok bool) {
	for key, member := range v.members() {
		if key != tag {
			return "", false
		}
		text, ok = member.text()
	}
	return text, ok
}

// members yields the keys and values of a JSON object, and nothing if v is not an object.
func (v jsonValue) members() iter.Seq2[string, jsonValue] {
	return func(yield func(string, jsonValue) bool) {
		if !v.isObject() {
			return
		}
		for key, rest := v[1:].cut(); key != ""; key, rest = rest.cut() {
			var member jsonValue
			member, rest = rest.cut()
			name, _ := key.text()
			if !yield(name, member) {
				return
			}
		}
	}
}

// pick looks up keys in the object v, and stores the value of keys[i] in *found[i] if v has that
// key.
func (v jsonValue) pick(keys []string, found ...*jsonValue) {
	for key, member := range v.members() {
		if i := slices.Index(keys, key); i >= 0 {
			*found[i] = member
		}
	}
}

// object returns the members of v by their keys.
func (v jsonValue) object() map[string]jsonValue { return maps.Collect(v.members()) }

// elements returns the elements of v, which must be a JSON array.
func (v jsonValue) elements() (list []jsonValue) {
	for element, rest := v[1:].cut(); element != ""; element, rest = rest.cut() {
		list = append(list, element)
	}
	return list
}

// cut splits off the next key or value, where v is the unread remainder of an object or array.
// first is "" at the closing bracket.
func (v jsonValue) cut() (first, rest jsonValue) {
	for v[0] <= ' ' || v[0] == ',' || v[0] == ':' {
		v = v[1:]
	}
	for i, depth := 0, 0; ; i++ {
		switch c := v[i]; {
		case depth == 0 && (c <= ' ' || c == ',' || c == ':' || c == '}' || c == ']'):
			return v[:i], v[i:]
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case c == '"':
			for i++; v[i] != '"'; i++ {
				if v[i] == '\\' {
					i++
				}
			}
		}
	}
}
