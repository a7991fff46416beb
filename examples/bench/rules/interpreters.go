package main

import (
	"cmp"
	"fmt"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
)

// The interpreters get their fastest form: programs are compiled and optimized once, and each
// order is converted before the clock starts.

// interpreted evaluates one compiled source on the order with the given index.
type interpreted func(order int) (any, error)

func exprCompiler(orders []Order) func(source string) (interpreted, error) {
	var machine vm.VM
	return func(source string) (interpreted, error) {
		program, err := expr.Compile(source, expr.Env(&Order{}))
		return func(order int) (any, error) { return machine.Run(program, &orders[order]) }, err
	}
}

func celCompiler(orders []Order) (func(source string) (interpreted, error), error) {
	env, err := cel.NewEnv(
		cel.Variable("Country", cel.StringType), cel.Variable("Channel", cel.StringType),
		cel.Variable("Path", cel.StringType), cel.Variable("Email", cel.StringType),
		cel.Variable("Cents", cel.IntType), cel.Variable("Quantity", cel.IntType),
		cel.Variable("Discount", cel.IntType), cel.Variable("Age", cel.IntType), cel.Variable("Express", cel.BoolType),
	)
	if err != nil {
		return nil, err
	}
	activations := make([]cel.Activation, len(orders))
	for i := range orders {
		o := &orders[i]
		activations[i] = &celOrder{
			types.String(o.Country), types.String(o.Channel), types.String(o.Path), types.String(o.Email),
			types.Int(o.Cents), types.Int(o.Quantity), types.Int(o.Discount), types.Int(o.Age), types.Bool(o.Express),
		}
	}
	return func(source string) (interpreted, error) {
		checked, issues := env.Compile(source)
		if issues.Err() != nil {
			return nil, issues.Err()
		}
		program, err := env.Program(checked, cel.EvalOptions(cel.OptOptimize))
		return func(order int) (any, error) {
			value, _, err := program.Eval(activations[order])
			return value, err
		}, err
	}, nil
}

// celOrder is an order in CEL's own values, which is faster to read than a map.
type celOrder struct{ country, channel, path, email, cents, quantity, discount, age, express any }

func (*celOrder) Parent() cel.Activation { return nil }

func (o *celOrder) ResolveName(name string) (any, bool) {
	switch name {
	case "Country":
		return o.country, true
	case "Channel":
		return o.channel, true
	case "Path":
		return o.path, true
	case "Email":
		return o.email, true
	case "Cents":
		return o.cents, true
	case "Quantity":
		return o.quantity, true
	case "Discount":
		return o.discount, true
	case "Age":
		return o.age, true
	case "Express":
		return o.express, true
	}
	return nil, false
}

// interpret compiles sources and returns an engine that evaluates them. With one source, the answer
// is its value. With several, the answer is the index of the first that is true, or -1.
func interpret(compile func(string) (interpreted, error), sources []string) (engine, error) {
	programs := make([]interpreted, len(sources))
	for i, source := range sources {
		var err error
		if programs[i], err = compile(source); err != nil {
			return nil, err
		}
	}
	evaluate := func(order int) (int64, error) { return asNumber(programs[0](order)) }
	if len(programs) > 1 {
		evaluate = func(order int) (int64, error) {
			for i, program := range programs {
				if holds, err := asNumber(program(order)); holds == 1 || err != nil {
					return int64(i), err
				}
			}
			return -1, nil
		}
	}
	return func(start int, answers []int64) (err error) {
		for i := range answers {
			if answers[i], err = evaluate(start + i); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

func asNumber(value any, err error) (int64, error) {
	switch value := value.(type) {
	case bool:
		return bit(value), err
	case types.Bool:
		return bit(bool(value)), err
	case int:
		return int64(value), err
	case types.Int:
		return int64(value), err
	}
	return 0, cmp.Or(err, fmt.Errorf("unexpected result %v", value))
}
