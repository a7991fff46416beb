// Package known holds the patterns that the package above it runs on generated code or tables. In a
// module that has such patterns, rulegen generates this file.
package known

import "github.com/rulegen/rulegen/runtime/matching"

// Patterns holds the known patterns.
var Patterns = &matching.Known{}
