package main

import (
	"fmt"
	"strings"
)

// ratio formats x with about as many digits as a timing can be trusted for, as in 123, 4.5 and
// 0.67.
func ratio(x float64) string {
	switch {
	case x >= 9.95:
		return fmt.Sprintf("%.0f", x)
	case x >= 0.995:
		return fmt.Sprintf("%.1f", x)
	}
	return fmt.Sprintf("%.2g", x)
}

func tableLine(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// tableHead returns the heading row and the separator row of a Markdown table, in which all columns
// but the first are aligned to the right.
func tableHead(cells ...string) string {
	return tableLine(cells...) + "|---|" + strings.Repeat("--:|", len(cells)-1) + "\n"
}

// speedTables returns Markdown: a table for each section, then where we lose.
func speedTables(rows []row) string {
	var b strings.Builder
	fmt.Fprintf(&b, "Each engine's column is its speed as a multiple of `regexp`'s, and the fastest is bold.\n"+
		"A mean leaves out wrong counts, and runs skipped as too slow: over %d times `regexp`'s time on a sample.\n\n", tooSlow)
	for _, s := range sections(rows) {
		b.WriteString(s.table() + "\n")
	}
	return b.String() + losses(rows)
}

func (s section) table() string {
	head, means := []string{s.title, "rulegen's speed"}, []string{"**Geometric mean**", ""}
	for i := ours; i < len(engines); i++ {
		mean, valid := s.geomean(i)
		cell := ratio(mean)
		if valid < len(s.rows) {
			cell += fmt.Sprintf(" (of %d)", valid)
		}
		head, means = append(head, engines[i].name), append(means, cell)
	}
	table := tableHead(head...)
	for _, r := range s.rows {
		cells := []string{r.name, r.absoluteSpeed()}
		for i := ours; i < len(engines); i++ {
			cells = append(cells, r.cell(i))
		}
		table += tableLine(cells...)
	}
	return table + tableLine(means...)
}

func (r row) cell(engine int) string {
	if problem := r.results[engine].problem; problem != "" {
		return problem
	}
	if engine == r.fastest() {
		return "**" + ratio(r.speedUp(engine)) + "**"
	}
	return ratio(r.speedUp(engine))
}

func (r row) absoluteSpeed() string {
	nanoseconds := float64(r.results[ours].best)
	if r.isLong() {
		return ratio(float64(len(r.pieces[0]))/nanoseconds) + " GB/s"
	}
	return ratio(nanoseconds/float64(len(r.pieces))) + " ns a line"
}

func losses(rows []row) string {
	var lost []string
	for _, r := range rows {
		if winner := r.fastest(); winner != ours {
			lost = append(lost, tableLine(r.name, engines[winner].name, fmt.Sprintf("%.2f×", r.speedUp(winner)/r.speedUp(ours))))
		}
	}
	if len(lost) == 0 {
		return "No engine was faster than rulegen on any of these workloads.\n"
	}
	return tableHead("Where rulegen loses", "To", "By") + strings.Join(lost, "")
}
