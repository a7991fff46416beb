package opt

var rulePasses = []Pass{
	{Name: "inline-lets", IR: inlineLets},
	{Name: "fold-constants", IR: foldConstants},
	{Name: "drop-repeated-checks", HIR: eachFunc(dropRepeatedChecks)},
	{Name: "join-conditions", HIR: eachFunc(joinConditions)},
	{Name: "fractions-as-integers", HIR: eachFunc(fractionsAsIntegers)},
	{Name: "constant-sets", HIR: constantSets},
	{Name: "static-lists", HIR: staticLists},
}

func init() { Passes = append(Passes, rulePasses...) }
