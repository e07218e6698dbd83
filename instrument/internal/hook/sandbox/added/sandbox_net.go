//go:build ignore

// This file is added to package net, in a build for the sandbox. It asks rtsearch before a name is looked up.

package net

import (
	"internal/stringslite"
	"net/netip"
	"syscall"

	rtsearch_sandbox "runtime.rtsearch/agent/sandbox"
)

// rtsearch_lookup returns the addresses of a host that the user has allowed, or an error. If both
// results are nil, the resolver is to answer, as it does for the names that need no DNS query.
func rtsearch_lookup(name string) ([]string, error) {
	_, parseErr := netip.ParseAddr(name)
	if parseErr == nil || name == "" || stringsEqualFold(stringslite.TrimSuffix(name, "."), "localhost") {
		return nil, nil
	}
	if static, _ := lookupStaticHost(name); len(static) > 0 {
		return nil, nil
	}
	if !isDomainName(name) {
		return nil, newDNSError(errNoSuchHost, name, "")
	}
	return rtsearch_askAbout(name)
}

// rtsearch_askAbout asks rtsearch about a name or an address. Its results are like rtsearch_lookup's.
func rtsearch_askAbout(name string) ([]string, error) {
	addresses, err := syscall.Rtsearch_ask(rtsearch_sandbox.MayLookUp, name)
	switch {
	case err == syscall.ENOENT:
		return nil, newDNSError(errNoSuchHost, name, "")
	case err != nil:
		return nil, &DNSError{Err: "rtsearch refuses other hosts; see its flag --allow", Name: name, IsNotFound: true}
	case addresses == "":
		return nil, nil
	}
	return splitAtBytes(addresses, " "), nil
}

// rtsearch_lookupIP is like rtsearch_lookup, but parses the addresses.
func rtsearch_lookupIP(name string) (found []IPAddr, _ error) {
	addresses, err := rtsearch_lookup(name)
	for _, address := range addresses {
		found = append(found, IPAddr{IP: ParseIP(address)})
	}
	return found, err
}

// rtsearch_checkName returns the error for a lookup of other records than addresses that is refused, or nil.
func rtsearch_checkName(name string) error {
	_, err := rtsearch_lookup(name)
	return err
}

// rtsearch_checkAddress returns the error for a reverse lookup that is refused, or nil.
func rtsearch_checkAddress(address string) error {
	if ParseIP(address) == nil || lookupStaticAddr(address) != nil {
		return nil
	}
	_, err := rtsearch_askAbout(address)
	return err
}
