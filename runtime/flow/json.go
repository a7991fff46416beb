package flow

import (
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"strings"
)

// encoding/json spends far longer on reflection than a flow's few values take, so the stored form
// is written and taken apart here. What is taken apart has passed json.Valid.

const whiteSpace = " \t\r\n"

func appendQuoted(out []byte, text string) []byte {
	if strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c == '"' || c == '\\' }) {
		quoted, _ := json.Marshal(text) // cannot fail for a string
		return append(out, quoted...)
	}
	return append(append(append(out, '"'), text...), '"')
}

// appendKey starts a member of the object that out ends in.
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

// A value is the text of one JSON value, or "" for one that is absent.
type jsonValue string

func (v jsonValue) isObject() bool  { return strings.HasPrefix(string(v), "{") }
func (v jsonValue) isArray() bool   { return strings.HasPrefix(string(v), "[") }
func (v jsonValue) isMissing() bool { return v == "" || v == "null" }

// text returns the string that v is. It may share memory with v.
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

// tagged returns the text in an object such as {"duration":"1s"}.
func (v jsonValue) tagged(tag string) (text string, ok bool) {
	for key, member := range v.members() {
		if key != tag {
			return "", false
		}
		text, ok = member.text()
	}
	return text, ok
}

// members yields those of an object, and nothing for any other value.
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

// pick sets each of found to the member of v that has the key at the same index, if there is one.
func (v jsonValue) pick(keys []string, found ...*jsonValue) {
	for key, member := range v.members() {
		if i := slices.Index(keys, key); i >= 0 {
			*found[i] = member
		}
	}
}

// object returns the members of v by their keys.
func (v jsonValue) object() map[string]jsonValue { return maps.Collect(v.members()) }

// elements returns those of v, which is an array.
func (v jsonValue) elements() (list []jsonValue) {
	for element, rest := v[1:].cut(); element != ""; element, rest = rest.cut() {
		list = append(list, element)
	}
	return list
}

// cut returns the next key or value in the rest of an object or array, or "" at its end.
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
