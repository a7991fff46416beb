package check

import (
	"go/constant"
	"go/types"
	"net/netip"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/network"
)

var addressText = ir.Form{Params: []ir.Kind{ir.KindStruct}, Result: ir.KindString, Go: ".String"}

func isNetip(x operand, name string) bool {
	return x.kind() == ir.KindStruct && types.Unalias(x.Type()).String() == "net/netip."+name
}

// inNetworks checks `x in y` if it tests an IP address against networks, and ok reports whether it
// does. Text counts as an address only if y has the type netip.Prefix, or may hold a network that
// the rules spell as constant text.
func (c *checker) inNetworks(at diag.Range, x, y operand) (_ operand, ok bool) {
	if !isNetip(x, "Addr") && x.kind() != ir.KindString && !isLoose(x) {
		return invalid, false
	}
	written, isWritten := []operand{y}, y.constant() != nil
	list, isLiteral := y.Expr.(*listLiteral)
	if isLiteral {
		written, isWritten = list.elems, list.constant
	}
	switch {
	case isWritten && isNetip(x, "Addr"), isWritten && !isLiteral && y.kind() == ir.KindString && startsAsNetwork(y):
		return c.inRanges(at, x, written), true
	case isWritten && isLiteral && areNetworks(written):
		// If x is not an address, as with "" or "10.0.0.0/8", it is compared with the list's values
		// as plain text.
		networks := slices.DeleteFunc(slices.Clone(written), func(y operand) bool {
			if !networkOf(y).IsValid() && startsAsNetwork(y) {
				c.diagnostics.Warnf(y.at, "%s is not a network, so only the same text is found in it", y).Hintf(networkHint)
			}
			return !networkOf(y).IsValid()
		})
		return c.share(at, c.text(x, "`in`"), func(x func() operand) operand {
			inside := ir.CheckedRead(c.node(at, ir.Bool), ir.NetworkHasText, append([]ir.Expr{x().Expr}, c.rangeTables(at, networks)...)...)
			return c.join(at, syntax.OpOr, value(at, inside), c.inList(at, x(), list))
		}), true
	case isNetip(y, "Prefix"), isNetip(x, "Addr") && y.kind() == ir.KindString:
		return c.inNetwork(at, x, y), true
	case isLiteral && !isWritten && isNetip(x, "Addr"), isLiteral && len(written) > 0 && isNetip(written[0], "Prefix"):
		y = c.withDefaultType(y)
	case isNetip(x, "Addr"):
		y = c.coerce(y, ir.KindSlice)
	case isLiteral && !isWritten && c.mayHoldNetwork(written...) && !slices.ContainsFunc(written, cannotBeText):
		return c.share(at, x, func(x func() operand) operand {
			var terms []operand
			for _, entry := range c.elements(list) {
				terms = append(terms, c.covers(at, x(), entry))
			}
			return c.join(at, syntax.OpOr, terms...)
		}), true
	}
	if !isList(y.kind()) {
		return invalid, !y.ok()
	}
	item := &ir.Var{Pos: c.pos(y.at), Name: "element", Type: ir.Elem(y.Type())}
	test := c.inNetwork
	if !isNetip(x, "Addr") && !isNetip(c.ref(y.at, item), "Prefix") {
		if ir.KindOf(heldType(item.Type)) != ir.KindString || !c.mayHoldNetwork(y) {
			return invalid, false
		}
		test = c.covers
	}
	return c.share(at, x, func(x func() operand) operand {
		inside := test(at, x(), c.eachOf(y, item))
		if !inside.ok() {
			return invalid
		}
		return value(at, &ir.Fold{Node: c.node(at, ir.Bool), Op: ir.FoldAny, Loop: ir.Loop{Var: item, Over: y.Expr}, Value: inside.Expr})
	}), true
}

// inNetwork builds the test of the address x against one network or address that is not a constant.
func (c *checker) inNetwork(at diag.Range, x, network operand) operand {
	if !isNetip(network, "Prefix") && !isNetip(network, "Addr") {
		network = c.text(network, "a network")
	}
	return c.checkedRead(at, ir.NetworkIn, ir.Bool, []operand{c.addressOf(x), network})
}

// covers builds the test that the text x is the same as entry, or is an address in the network that entry spells.
func (c *checker) covers(at diag.Range, x, entry operand) operand {
	x, entry = c.text(x, "`in`"), c.text(entry, "a network")
	if !x.ok() || !entry.ok() {
		return invalid
	}
	return value(at, ir.CheckedRead(c.node(at, ir.Bool), ir.NetworkCovers, x.Expr, entry.Expr))
}

// cannotBeText reports whether x is neither text, nor text that may be missing, nor a loose value.
func cannotBeText(x operand) bool {
	return !x.ok() || isUntyped(x) || !isLoose(x) && ir.KindOf(heldType(x.Type())) != ir.KindString
}

// mayHoldNetwork reports whether any of values comes from constant text such as "10.0.0.0/8", or from a const that holds such text.
func (c *checker) mayHoldNetwork(values ...operand) bool {
	return slices.ContainsFunc(values, func(x operand) bool { return x.ok() && !isUntyped(x) && c.comesFrom(x.Expr, holdsNetwork) })
}

// holdsNetwork reports whether e is constant text that spells a network, or a const with such text in it.
func holdsNetwork(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Data:
		return ir.Contains(e.Table.Value, holdsNetwork)
	case *ir.Const:
		if ir.KindOf(e.Typ) == ir.KindString && strings.Contains(constant.StringVal(e.Value), "/") {
			_, err := netip.ParsePrefix(constant.StringVal(e.Value))
			return err == nil
		}
	}
	return false
}

func (c *checker) addressOf(x operand) operand {
	if isNetip(x, "Addr") {
		return x
	}
	return c.text(x, "an IP address")
}

// sameAddress checks `x == y`, where x is a netip.Addr.
func (c *checker) sameAddress(at diag.Range, x, y operand) operand {
	if y.kind() == ir.KindString && y.constant() != nil {
		if _, err := netip.ParseAddr(constant.StringVal(y.constant())); err != nil {
			c.errorf(y.at, "%s is not an IP address", y).Hintf(`to test for a network, write %s in "10.0.0.0/8"`, x)
			return invalid
		}
		return c.inRanges(at, x, []operand{y})
	}
	return c.inNetwork(at, x, y)
}

func startsAsNetwork(x operand) bool {
	address, _, _ := strings.Cut(constant.StringVal(x.constant()), "/")
	_, err := netip.ParseAddr(address)
	return err == nil
}

// areNetworks reports whether every constant is text, and at least one is a network such as "10.0.0.0/8".
func areNetworks(constants []operand) bool {
	return !slices.ContainsFunc(constants, func(x operand) bool { return x.kind() != ir.KindString }) &&
		slices.ContainsFunc(constants, func(x operand) bool { return holdsNetwork(x.Expr) })
}

// networkOf parses a constant as a network, or as a single address. The result is not valid for
// anything else.
func networkOf(x operand) netip.Prefix {
	if x.kind() != ir.KindString {
		return netip.Prefix{}
	}
	return network.Parse(constant.StringVal(x.constant())).Masked()
}

const networkHint = `write one as "10.0.0.0/8", "fd00::/8" or "192.0.2.1"`

// inRanges builds the test that the IP address x is in one of written, which are constant networks
// or addresses such as "10.0.0.0/8". It reports an error for a constant that is neither.
func (c *checker) inRanges(at diag.Range, x operand, written []operand) operand {
	for _, y := range written {
		if !networkOf(y).IsValid() {
			c.errorf(y.at, "%s is not a network or an IP address", y).Hintf(networkHint)
			return invalid
		}
	}
	return c.checkedRead(at, ir.NetworkInRanges, ir.Bool, []operand{c.addressOf(x)}, c.rangeTables(at, written)...)
}

// rangeTables converts constant networks to two sorted tables of address ranges, one for IPv4 and
// one for IPv6. The runtime searches them by binary search.
func (c *checker) rangeTables(at diag.Range, written []operand) []ir.Expr {
	networks := make([]netip.Prefix, len(written))
	for i, y := range written {
		networks[i] = networkOf(y)
	}
	slices.SortFunc(networks, netip.Prefix.Compare)
	ranges := map[bool][]byte{}
	var outer netip.Prefix
	for _, network := range networks {
		if outer.Contains(network.Addr()) {
			continue
		}
		outer = network
		first, last := network.Addr().AsSlice(), network.Addr().AsSlice()
		for bit := network.Bits(); bit < 8*len(last); bit++ {
			last[bit/8] |= 0x80 >> (bit % 8)
		}
		ranges[outer.Addr().Is4()] = append(append(ranges[outer.Addr().Is4()], first...), last...)
	}
	return []ir.Expr{c.stringConstant(at, string(ranges[true])).Expr, c.stringConstant(at, string(ranges[false])).Expr}
}
