package main

import (
	"fmt"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
	"github.com/google/cel-go/cel"
)

// scripts joins the rules into conditional expressions, ten to each, so that the
// interpreters are entered less often and stay within their limits on nesting.
func scripts(rules []condition) []string {
	var list []string
	var text strings.Builder
	for i, rule := range rules {
		fmt.Fprintf(&text, "%s ? %d : ", rule.script, i)
		if i%10 == 9 || i == len(rules)-1 {
			list = append(list, text.String()+"-1")
			text.Reset()
		}
	}
	return list
}

func withExpr(rules []condition, list []Parcel) (func(int) int, error) {
	var programs []*vm.Program
	for _, script := range scripts(rules) {
		program, err := expr.Compile(script, expr.Env(&Parcel{}))
		if err != nil {
			return nil, err
		}
		programs = append(programs, program)
	}
	var machine vm.VM
	return func(i int) int {
		for _, program := range programs {
			lane, err := machine.Run(program, &list[i])
			if err != nil {
				panic(err)
			}
			if lane != -1 {
				return lane.(int)
			}
		}
		return -1
	}, nil
}

func withCEL(rules []condition, list []Parcel) (func(int) int, error) {
	env, err := cel.NewEnv(
		cel.Variable("Origin", cel.StringType), cel.Variable("Destination", cel.StringType),
		cel.Variable("Service", cel.StringType), cel.Variable("Sender", cel.StringType),
		cel.Variable("Grams", cel.IntType), cel.Variable("Cents", cel.IntType), cel.Variable("Fragile", cel.BoolType),
	)
	if err != nil {
		return nil, err
	}
	var programs []cel.Program
	for _, script := range scripts(rules) {
		tree, issues := env.Compile(script)
		if issues.Err() != nil {
			return nil, issues.Err()
		}
		program, err := env.Program(tree, cel.EvalOptions(cel.OptOptimize))
		if err != nil {
			return nil, err
		}
		programs = append(programs, program)
	}
	// The facts are put in CEL's own form beforehand, which is not timed.
	inputs, value := make([]cel.Activation, len(list)), env.CELTypeAdapter().NativeToValue
	for i, p := range list {
		inputs[i], err = cel.NewActivation(map[string]any{
			"Origin": value(p.Origin), "Destination": value(p.Destination), "Service": value(p.Service), "Sender": value(p.Sender),
			"Grams": value(p.Grams), "Cents": value(p.Cents), "Fragile": value(p.Fragile),
		})
		if err != nil {
			return nil, err
		}
	}
	none := value(-1)
	return func(i int) int {
		for _, program := range programs {
			lane, _, err := program.Eval(inputs[i])
			if err != nil {
				panic(err)
			}
			if lane != none {
				return int(lane.Value().(int64))
			}
		}
		return -1
	}, nil
}
