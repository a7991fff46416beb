// Package flows measures the time of a flow's step and the memory of a waiting flow.
package flows

//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime

// Accounts is the service that the flow calls.
type Accounts interface {
	Note(name, topic string)
}
