// Package network tests whether an IP address is in a network. An IPv4 address in IPv6 form, such
// as ::ffff:10.0.0.1, counts as the IPv4 address, and an IPv6 zone such as %eth0 is ignored.
package network

import (
	"net/netip"
	"sort"
	"strconv"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// In reports whether address is in network, which may be a single address. addressPath and
// networkPath are the two operands as the rule wrote them, for error messages.
func In[A string | netip.Addr, N string | netip.Addr | netip.Prefix](address A, addressPath string, network N, networkPath string) (bool, error) {
	addr, err := read(address, addressPath)
	if err != nil {
		return false, err
	}
	var prefix netip.Prefix
	switch n := any(network).(type) {
	case netip.Prefix:
		prefix = n
	case netip.Addr:
		prefix = netip.PrefixFrom(n, n.BitLen())
	case string:
		prefix = Parse(n)
	}
	if !prefix.IsValid() {
		return false, rulegen.Cause(networkPath + " is not a network or an IP address")
	}
	return unmapped(prefix).Contains(addr), nil
}

// Covers reports whether text is the same as entry, or is an IP address in the network or address that entry spells.
func Covers(text, entry string) bool {
	if text == entry {
		return true
	}
	addr, err := netip.ParseAddr(text)
	return err == nil && Parse(entry).Contains(addr.Unmap().WithZone(""))
}

// Parse reads a network or a single address. The result is not valid for any other text.
func Parse(text string) netip.Prefix {
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		single, _ := netip.ParseAddr(text)
		prefix = netip.PrefixFrom(single, single.BitLen())
	}
	return unmapped(prefix)
}

// unmapped returns an IPv4 network that is in IPv6 form as the IPv4 network, and any other as it is.
func unmapped(prefix netip.Prefix) netip.Prefix {
	if prefix.Addr().Is4In6() && prefix.Bits() >= 96 {
		return netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-96)
	}
	return prefix
}

// InRanges reports whether address is in one of a list of address ranges. v4 and v6 hold the IPv4
// and IPv6 ranges in ascending order, each as the bytes of its first and then its last address.
// path is the address as the rule wrote it.
func InRanges[A string | netip.Addr](address A, path, v4, v6 string) (bool, error) {
	addr, err := read(address, path)
	if err != nil {
		return false, err
	}
	return inRanges(addr, v4, v6), nil
}

func inRanges(addr netip.Addr, v4, v6 string) bool {
	all := addr.As16()
	bytes, ranges := all[:], v6
	if addr.Is4() {
		bytes, ranges = all[12:], v4
	}
	size := len(bytes)
	end := func(i int) string { return ranges[i*size : (i+1)*size] }
	count := len(ranges) / (2 * size)
	i := sort.Search(count, func(i int) bool { return end(2*i+1) >= string(bytes) })
	return i < count && end(2*i) <= string(bytes)
}

// HasText is like [InRanges], but returns false, not an error, for text that is not an IP address.
func HasText(text, v4, v6 string) bool {
	addr, err := netip.ParseAddr(text)
	return err == nil && inRanges(addr.Unmap(), v4, v6)
}

func read[A string | netip.Addr](address A, path string) (netip.Addr, error) {
	addr, _ := any(address).(netip.Addr)
	if text, isText := any(address).(string); isText {
		var err error
		addr, err = netip.ParseAddr(text)
		if err != nil {
			const longest = 64
			return addr, rulegen.Cause(path + " must be an IP address, but is " + strconv.Quote(text[:min(len(text), longest)]))
		}
	}
	if !addr.IsValid() {
		return addr, rulegen.Missing(path + " has no address")
	}
	return addr.Unmap().WithZone(""), nil
}
