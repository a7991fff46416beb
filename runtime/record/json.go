package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"unicode/utf8"
)

// JSON is the text of one JSON value, with no white space around it. It must be valid: get it from
// [Parse], or from another function that has checked the syntax.
//
//rulegen:partial
type JSON []byte

// Parse returns data as JSON, or the syntax error that encoding/json finds in it.
// encoding/json also limits the depth of nesting, which bounds the recursion in this package.
func Parse(data []byte) (JSON, error) {
	if !json.Valid(data) {
		return nil, json.Unmarshal(data, new(json.RawMessage))
	}
	return bytes.TrimSpace(data), nil
}

// Kind is the type of a JSON value.
type Kind int

// The kinds of JSON value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// Kind returns the type of the value, which its first byte tells.
func (j JSON) Kind() Kind {
	switch j[0] {
	case 'n':
		return Null
	case 't', 'f':
		return Bool
	case '"':
		return String
	case '[':
		return Array
	case '{':
		return Object
	}
	return Number
}

// Describe returns a short form of the value for an error message.
func (j JSON) Describe() string {
	switch j.Kind() {
	case Array:
		return "a list"
	case Object:
		return "an object"
	}
	return fmt.Sprintf("%.60s", []byte(j))
}

// Text returns the content of a JSON string, with its escapes resolved.
func (j JSON) Text() string { return string(j.unquoted()) }

// unquoted is Text without the copy: the result shares memory with j unless the string has escapes.
func (j JSON) unquoted() []byte {
	content := j[1 : len(j)-1]
	if bytes.IndexByte(content, '\\') < 0 && utf8.Valid(content) {
		return content
	}
	var text string
	_ = json.Unmarshal(j, &text) // cannot fail for a valid string
	return []byte(text)
}

// AppendString appends text to out as a JSON string, exactly as json.Marshal writes it.
func AppendString(out []byte, text string) []byte {
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' || b == '<' || b == '>' || b == '&' {
			quoted, _ := json.Marshal(text) // cannot fail for a string
			return append(out, quoted...)
		}
	}
	return append(append(append(out, '"'), text...), '"')
}

// A Member is an element of a JSON array, or a key of an object with its value.
type Member struct {
	Key    string // empty in an array
	Value  JSON
	Offset int // of Value, in bytes from the start of the array or object
}

// Members yields the members of an array or object in written order, and nothing for any other value.
func (j JSON) Members() iter.Seq[Member] {
	return func(yield func(Member) bool) {
		if j.Kind() != Array && j.Kind() != Object {
			return
		}
		for c := (cursor{data: j}); c.nextMember(); {
			var member Member
			if j.Kind() == Object {
				member.Key = c.key().Text()
			}
			member.Offset = c.offset
			member.Value = c.skip()
			if !yield(member) {
				return
			}
		}
	}
}

// A cursor is a position in valid JSON. Since the syntax has been checked, no move can fail.
type cursor struct {
	data   JSON
	offset int
}

// kind returns the type of the value that starts at the cursor.
func (c *cursor) kind() Kind { return c.data[c.offset:].Kind() }

func (c *cursor) skipSpace() {
	for c.data[c.offset] <= ' ' {
		c.offset++
	}
}

// nextMember moves from an opening bracket, or from the end of a member, to the start of the next
// member. If there is none, it moves past the closing bracket and returns false.
func (c *cursor) nextMember() bool {
	c.skipSpace()
	if b := c.data[c.offset]; b != ']' && b != '}' { // an opening bracket or a comma
		c.offset++
		c.skipSpace()
	}
	if b := c.data[c.offset]; b == ']' || b == '}' {
		c.offset++
		return false
	}
	return true
}

// key returns the object key at the cursor, and moves to the start of its value.
func (c *cursor) key() JSON {
	key := c.skip()
	c.skipColon()
	return key
}

// skipKey reports whether the object key at the cursor is spelled exactly as quoted, which may be "" for
// no key. If so, it moves to the start of the key's value.
func (c *cursor) skipKey(quoted string) bool {
	end := c.offset + len(quoted)
	if quoted == "" || end > len(c.data) || string(c.data[c.offset:end]) != quoted {
		return false
	}
	c.offset = end
	c.skipColon()
	return true
}

func (c *cursor) skipColon() {
	c.skipSpace()
	c.offset++
	c.skipSpace()
}

// skip returns the value at the cursor, and moves past it.
func (c *cursor) skip() JSON {
	start := c.offset
	switch c.kind() {
	case String:
		c.skipString()
	case Array, Object:
		c.skipBrackets()
	default:
		for c.offset < len(c.data) && !endsLiteral(c.data[c.offset]) {
			c.offset++
		}
	}
	return c.data[start:c.offset:c.offset]
}

// endsLiteral reports whether b is the first byte after a number, true, false or null.
func endsLiteral(b byte) bool { return b <= ' ' || b == ',' || b == ']' || b == '}' }

func (c *cursor) skipString() {
	end := c.offset + 1
	for ; c.data[end] != '"'; end++ {
		if c.data[end] == '\\' {
			end++
		}
	}
	c.offset = end + 1
}

func (c *cursor) skipBrackets() {
	for depth := 0; ; {
		switch c.data[c.offset] {
		case '"':
			c.skipString()
			continue
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		c.offset++
		if depth == 0 {
			return
		}
	}
}
