// Package lookups measures `in` on lists of 100 and of 100,000 values from sheets.
//
// The sheets and the output take 8 MB, so they are not committed, and the benchmark has a build tag:
//
//	go generate ./lookups && go test -tags lookups -bench . ./lookups
package lookups

//go:generate go run ./writelists
//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime
