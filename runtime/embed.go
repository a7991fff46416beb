package rulegen

import "embed"

// Files is the source of this package and its subpackages, for the generator
// to copy into a user's module. This file and the tests are not copied.
//
//go:embed *
var Files embed.FS
