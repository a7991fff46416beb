package assist

import (
	"cmp"
	"go/constant"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// A Completion is a suggestion for what to type at the cursor.
type Completion struct {
	Label       string // the text to write
	Kind        Kind
	Detail, Doc string
}

// Complete returns the range of the word at an offset, which may be empty, and everything that
// could replace it, the likeliest first. The editor filters the list by what has been typed.
//
// It replaces the word by a placeholder, and parses and checks the file again. When the parser and
// the checker meet the placeholder, each records what it would have accepted there.
func (f *File) Complete(offset int) (word diag.Range, completions []Completion) {
	word, inText, ok := f.wordAt(offset)
	if !ok {
		return word, nil
	}
	text := f.Source.Text
	source := diag.NewSource(f.Source.Name, []byte(text[:word.Start]+syntax.Placeholder+text[word.End:]))
	tree, wanted := syntax.ParseUnfinished(source)
	pkg, _ := f.pkg.pkg.Edited(tree)
	info, _ := check.Describe(pkg)

	objects := info.Choices
	if !info.Limited {
		completions = textValuesOf(info.Wanted, inText)
	}
	if !info.Limited && (wanted.Value || wanted.Type) {
		objects = append(info.Scope(source, int(word.Start)), predeclaredTypes()...)
	}
	objects = slices.DeleteFunc(objects, func(o check.Object) bool {
		kind := kindOf(&o)
		return wanted.Type && kind != Type && kind != Namespace || !wanted.Type && !info.Limited && kind == Type
	})
	rank := func(o check.Object) int {
		switch kind := kindOf(&o); {
		case kind == Constant && info.Wanted != nil && o.Type != nil && types.Identical(o.Type, info.Wanted):
			return 0
		case kind == Property, o.Go == nil && o.Decl == nil && kind != Function:
			return 1
		case o.Decl != nil:
			return 2
		}
		return 3
	}
	slices.SortStableFunc(objects, func(a, b check.Object) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a.Name, b.Name)) })
	for _, object := range objects {
		completions = append(completions, Completion{object.Name, kindOf(&object), detail(info, &object), object.Doc})
	}
	if !info.Limited {
		var words []Completion
		for _, keyword := range wanted.Keywords {
			words = append(words, Completion{Label: keyword, Kind: Keyword})
		}
		// A statement starts here, and most statements start with a keyword, so list keywords
		// first.
		if slices.Contains(wanted.Keywords, "let") {
			completions = append(words, completions...)
		} else {
			completions = append(completions, words...)
		}
	}
	seen := map[string]bool{syntax.Placeholder: true}
	return word, slices.DeleteFunc(completions, func(c Completion) (again bool) {
		again, seen[c.Label] = seen[c.Label], true
		return again
	})
}

// wordAt returns the range that a completion would replace: a word, or the content of a string, in
// which case inText is true. ok is false where nothing should be offered, as in a comment or a
// number.
func (f *File) wordAt(offset int) (word diag.Range, inText, ok bool) {
	for at, class := range syntax.Tokens(f.Source) {
		start, end, text := int(at.Start), int(at.End), at.Text()
		switch {
		case end < offset:
			continue
		case start > offset:
		case class == syntax.Word:
			return at, false, true
		case start == offset:
		case class == syntax.Number, class == syntax.Comment && (offset < end || !strings.HasSuffix(text, "*/")):
			return at, false, false
		case class == syntax.Text && offset < end:
			return f.Source.Range(start+1, end-1), true, text[0] == '"' && text[len(text)-1] == '"'
		default:
			continue
		}
		break
	}
	return f.Source.Range(offset, offset), false, true
}

// textValuesOf returns completions for the values of an enumeration. Inside a string it also offers
// the string constants of a Go type, and leaves out the quotes.
func textValuesOf(t types.Type, inText bool) (completions []Completion) {
	values := ir.EnumValues(t)
	if values == nil && inText {
		values = ir.TextConstants(t)
	}
	for _, value := range values {
		label := strconv.Quote(constant.StringVal(value.Val()))
		if inText {
			label = label[1 : len(label)-1]
		}
		completions = append(completions, Completion{Label: label, Kind: String, Detail: value.Name()})
	}
	return completions
}

func predeclaredTypes() (objects []check.Object) {
	add := func(object types.Object) {
		objects = append(objects, check.Object{Name: object.Name(), Type: object.Type(), Go: object})
	}
	for _, t := range ir.Predeclared {
		add(t.(*types.Named).Obj())
	}
	for _, name := range types.Universe.Names() {
		if object, ok := types.Universe.Lookup(name).(*types.TypeName); ok && name != "comparable" {
			add(object)
		}
	}
	return objects
}
