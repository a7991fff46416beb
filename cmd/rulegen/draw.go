package main

import (
	"context"
	"fmt"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/dot"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/ir"
)

// drawFlow prints the state diagram of the named flow in Graphviz's DOT language, for "rulegen
// inspect -dot".
func drawFlow(ctx context.Context, name string) error {
	found, err := findDeclaration(ctx, name, pipeline.Options{})
	if err != nil {
		return err
	}
	flow, ok := found.Decl.(*ir.Flow)
	if !ok {
		return fmt.Errorf("-dot draws flows, and %s is not one", name)
	}
	_, err = fmt.Print(dot.Flow(flow))
	return err
}
