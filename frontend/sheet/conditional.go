package sheet

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"path"
	"slices"
	"strings"
)

// Conditional formatting can strike a cell out, or replace its number format. This file finds the
// rules that do either. It reads the XML itself, since excelize leaves out the rules that a sheet
// keeps among its extensions, such as those that refer to another sheet.

// A formatRule is one rule of conditional formatting.
type formatRule struct {
	Type     string `xml:"type,attr"`
	Operator string `xml:"operator,attr"`

	// An ordinary rule has these two fields.
	StyleID  *int     `xml:"dxfId,attr"`
	Formulas []string `xml:"formula"`

	// A rule among the extensions has these two in their place.
	Style             formatRuleStyle `xml:"dxf"`
	ExtensionFormulas []string        `xml:"f"`

	areas []area // the cells that the rule applies to
}

// A formatRuleStyle is what matters here of the style that a [formatRule] sets.
type formatRuleStyle struct {
	NumberFormat *struct{} `xml:"numFmt"`
	Strike       *struct {
		Value string `xml:"val,attr"`
	} `xml:"font>strike"`
}

// covers reports whether the rule applies to the cell at.
func (r *formatRule) covers(at area) bool {
	return slices.ContainsFunc(r.areas, func(a area) bool {
		return a.left <= at.left && at.left <= a.right && a.top <= at.top && at.top <= a.bottom
	})
}

// findFormatRules sets w.reformatting and w.striking.
func (w *worksheet) findFormatRules() {
	// The rules follow the cells, which need not be parsed again.
	text := w.part()
	decoder := xml.NewDecoder(bytes.NewReader(text[max(bytes.LastIndex(text, []byte("sheetData>")), 0):]))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		var group struct {
			References          string       `xml:"sqref,attr"`
			ExtensionReferences string       `xml:"sqref"`
			Rules               []formatRule `xml:"cfRule"`
		}
		if start, ok := token.(xml.StartElement); !ok || start.Name.Local != "conditionalFormatting" || decoder.DecodeElement(&group, &start) != nil {
			continue
		}
		var areas []area
		for reference := range strings.FieldsSeq(cmp.Or(group.References, group.ExtensionReferences)) {
			areas = append(areas, areaOf(reference))
		}
		for _, rule := range group.Rules {
			rule.areas, rule.Formulas = areas, append(rule.Formulas, rule.ExtensionFormulas...)
			reformats, strikes := w.effectsOf(&rule)
			if reformats {
				w.reformatting = append(w.reformatting, &rule)
			}
			if strikes {
				w.striking = append(w.striking, newStrikingRule(&rule))
			}
		}
	}
}

// effectsOf reports whether the style of a rule sets a number format, and whether it strikes text out.
func (w *worksheet) effectsOf(rule *formatRule) (reformats, strikes bool) {
	if id, styles := rule.StyleID, w.file.Styles.Dxfs; id != nil && styles != nil && 0 <= *id && *id < len(styles.Dxfs) {
		style := styles.Dxfs[*id]
		return style.NumFmt != nil, style.Font != nil && style.Font.Strike.Value()
	}
	strike := rule.Style.Strike
	return rule.Style.NumberFormat != nil, strike != nil && strike.Value != "0" && strike.Value != "false"
}

// part returns the XML of the sheet.
func (w *worksheet) part() []byte {
	var id, file string
	for _, sheet := range w.file.WorkBook.Sheets.Sheet {
		if sheet.Name == w.name {
			id = sheet.ID
		}
	}
	var relationships struct {
		List []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	_ = xml.Unmarshal(w.partEndingIn("/workbook.xml.rels"), &relationships) // excelize found the sheet by this part
	for _, relationship := range relationships.List {
		if relationship.ID == id {
			file = path.Base(relationship.Target)
		}
	}
	return w.partEndingIn("worksheets/" + file)
}

// partEndingIn returns the content of the workbook's part whose name has this suffix, or nil.
func (b *workbook) partEndingIn(suffix string) []byte {
	for key, part := range b.file.Pkg.Range {
		if name, _ := key.(string); strings.HasSuffix(name, suffix) {
			text, _ := part.([]byte)
			return text
		}
	}
	return nil
}

// isReformatted reports whether conditional formatting can replace the number format of the cell at place.
func (w *worksheet) isReformatted(place string) bool {
	return slices.ContainsFunc(w.reformatting, func(rule *formatRule) bool { return rule.covers(areaOf(place)) })
}
