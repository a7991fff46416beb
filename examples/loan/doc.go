// Package loan quotes loans. All its types, rules and tests are in loan.rules. To try it:
//
//	cd examples/loan
//	go run ../../cmd/rulegen run QuoteFor applications.jsonl
package loan

//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime
