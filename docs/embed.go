// Package docs holds rulegen's manual, so that the page of "rulegen serve" can show it with no network.
package docs

import "embed"

// Pages has the manual's Markdown files, such as guide.md.
//
//go:embed *.md
var Pages embed.FS
