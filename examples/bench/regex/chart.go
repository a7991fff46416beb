package main

import (
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"
)

// The chart's layout, in pixels.
const (
	chartWidth = 860
	margin     = 16
	plotLeft   = 190
	plotRight  = chartWidth - 60
	plotTop    = 84
	rowHeight  = 19
)

// A chart is a dot plot: a line for each workload, and a mark for each engine.
type chart struct {
	strings.Builder
	lowest, highest float64 // the ends of the logarithmic axis
	y               int     // the middle of the next line
}

// speedChart returns the rows as an SVG image.
func speedChart(rows []row) string {
	c := &chart{lowest: 1, highest: 10, y: plotTop + rowHeight/2}
	for _, r := range rows {
		for i := range engines {
			if x := r.speedUp(i); x > 0 {
				c.lowest, c.highest = min(c.lowest, x), max(c.highest, x)
			}
		}
	}
	c.lowest, c.highest = c.lowest/1.3, c.highest*1.3
	parts := sections(rows)
	bottom := plotTop + (len(rows)+2*len(parts))*rowHeight

	const title = "Regex speed as a multiple of Go's regexp (further right is faster)"
	fmt.Fprintf(c, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1f2328" role="img">`+"\n", chartWidth, bottom+2*margin)
	fmt.Fprintf(c, "<title>%s</title>\n", title)
	// A background of its own keeps the chart readable on a dark page.
	c.WriteString(`<rect width="100%" height="100%" fill="#fff"/>` + "\n")
	c.text(margin, 22, `font-size="16" font-weight="bold"`, title)
	c.legend(48)
	c.axis(bottom)
	for _, s := range parts {
		c.text(margin, c.y, `font-weight="bold" font-size="13"`, s.title)
		c.y += rowHeight
		for _, r := range s.rows {
			c.line(r.name, "normal", r.speedUp)
		}
		c.line("geometric mean", "bold", func(engine int) float64 {
			mean, _ := s.geomean(engine)
			return mean
		})
	}
	return c.String() + "</svg>\n"
}

func (c *chart) x(speedUp float64) int {
	return plotLeft + int((plotRight-plotLeft)*math.Log(speedUp/c.lowest)/math.Log(c.highest/c.lowest))
}

func (c *chart) text(x, y int, attributes, s string) {
	fmt.Fprintf(c, `<text x="%d" y="%d" %s>%s</text>`+"\n", x, y+4, attributes, html.EscapeString(s))
}

// shapes tell the engines apart without their colours.
var shapes = []string{
	ours: "m-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0",
	"m-4-4h8v8h-8z",
	"m0-5l5 9h-10z",
	"m0 5l5-9h-10z",
	"m0-6l5 6l-5 6l-5-6z",
}

func (c *chart) mark(engine, x, y int) {
	fmt.Fprintf(c, `<path d="M%d %d%s" fill="%s" stroke="#fff" stroke-width="0.7"/>`+"\n", x, y, shapes[engine], engines[engine].color)
}

func (c *chart) legend(y int) {
	for i := ours; i < len(engines); i++ {
		x := plotLeft + (i-ours)*100
		c.mark(i, x+6, y)
		c.text(x+17, y, `text-anchor="start"`, engines[i].name)
	}
}

func (c *chart) axis(bottom int) {
	for power := int(math.Ceil(math.Log10(c.lowest))); math.Pow10(power) <= c.highest; power++ {
		x, color, label := c.x(math.Pow10(power)), "#d0d7de", strconv.FormatFloat(math.Pow10(power), 'f', -1, 64)+"×"
		if power == 0 {
			color, label = engines[baseline].color, engines[baseline].name
		}
		fmt.Fprintf(c, `<path d="M%d %dV%d" stroke="%s"/>`+"\n", x, plotTop, bottom, color)
		c.text(x, plotTop-10, `text-anchor="middle"`, label)
		c.text(x, bottom+12, `text-anchor="middle"`, label)
	}
}

func (c *chart) line(label, weight string, speedUp func(engine int) float64) {
	fmt.Fprintf(c, `<path d="M%d %dH%d" stroke="#eaeef2"/>`+"\n", plotLeft, c.y, plotRight)
	c.text(plotLeft-8, c.y, fmt.Sprintf(`text-anchor="end" font-weight=%q`, weight), label)
	// Ours is the largest mark, so it goes underneath.
	for i := ours; i < len(engines); i++ {
		if x := speedUp(i); x > 0 {
			c.mark(i, c.x(x), c.y)
		}
	}
	c.text(chartWidth-margin, c.y, fmt.Sprintf(`text-anchor="end" font-weight=%q fill=%q`, weight, engines[ours].color), ratio(speedUp(ours))+"×")
	c.y += rowHeight
}
