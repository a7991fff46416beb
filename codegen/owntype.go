package codegen

import (
	"go/constant"
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/ir"
)

// ownType writes the Go declarations for a `type` of the rules. It works from the ir, since a type has no code to lower.
func (e *emitter) ownType(own *ir.OwnType) {
	e.userDoc = own.Doc
	if values := ir.EnumValues(own.Type); values != nil {
		e.enum(own, values)
		return
	}
	var fields []jen.Code
	refuses := "refuses JSON that has an unknown key, or has no value for a field that cannot be nil."
	for _, field := range ir.RecordFields(own.Type) {
		if field.EndsOpen {
			refuses = "refuses JSON that has no value for a field that cannot be nil. It ignores unknown keys."
		}
		for _, line := range own.FieldDocs[field.Written] {
			fields = append(fields, gen.Comment(line))
		}
		fields = append(fields, jen.Id(field.Name()).Add(e.typeName(field.Type())).Id("`"+ir.RecordTag(field.Written, field.EndsOpen)+"`"))
	}
	e.declare(own.Name, own.DocOr("$name is a record of "+own.Pos.File+"."), jen.Type().Id(own.Name).Struct(fields...))
	e.reader(own, "UnmarshalJSON", refuses, func(self, data jen.Code) jen.Code {
		args := []jen.Code{data, self}
		for _, c := range own.Constants {
			args = append(args, jen.Line().Add(e.RuntimeSub("record", "Name")).Values(jen.Id("Text").Op(":").Lit(c.Name()), jen.Id("Value").Op(":").Add(e.Object(c))))
		}
		return e.RuntimeSub("record", "Unmarshal").Call(args...)
	})
}

// enum writes a `type … in […]`: a string type, a constant for each value, and a method that checks JSON text.
func (e *emitter) enum(own *ir.OwnType, values []*types.Const) {
	var constants, names []jen.Code
	for _, value := range values {
		constants = append(constants, jen.Id(value.Name()).Id(own.Name).Op("=").Lit(constant.StringVal(value.Val())))
		names = append(names, jen.Id(value.Name()))
	}
	e.declare(own.Name, own.DocOr("$name is one of the texts that "+own.Pos.File+" lists."), jen.Type().Id(own.Name).Add(e.Universe("string")))
	e.declare("", []string{"The values of " + own.Name + "."}, jen.Const().Defs(constants...))
	list := func() *jen.Statement { return jen.Index().Id(own.Name) }
	e.declare("", nil, jen.Func().Params(jen.Id(own.Name)).Id(ir.EnumMethod).Params().Add(list()).Block(jen.Return(list().Values(names...))))
	e.reader(own, "UnmarshalText", "refuses any other text.", func(self, data jen.Code) jen.Code {
		return e.Runtime("SetOneOf").Call(self, data, jen.Lit(own.Name), jen.Add(self).Dot(ir.EnumMethod).Call())
	})
}

// reader declares the named method on the type own, as in `func (v *T) UnmarshalJSON(data []byte)
// error`. Its comment is its name followed by doc. It returns the expression that read builds from
// the receiver and the parameter.
func (e *emitter) reader(own *ir.OwnType, method, doc string, read func(self, data jen.Code) jen.Code) {
	local := func(name string) jen.Code { return jen.Id(e.Local(name, func(string) bool { return false })) }
	self, data := local("v"), local("data")
	e.declare(method, []string{method + " " + doc}, jen.Func().Params(jen.Add(self).Op("*").Id(own.Name)).Id(method).
		Params(jen.Add(data).Index().Add(e.Universe("byte"))).Add(e.Universe("error")).Block(jen.Return(read(self, data))))
}
