//go:build ignore

// This file is added to package net, in a build for the sandbox.

package net

import (
	"internal/stringslite"
	"net/netip"
	"syscall"

	rtsearch_sandbox "runtime.rtsearch/agent/sandbox"
)

// rtsearch_lookup returns the addresses of a host that the user has allowed, or a refusal.
// It returns neither if the resolver is to answer, as it does for the names that need no query.
func rtsearch_lookup(name string) ([]string, error) {
	_, notAddress := netip.ParseAddr(name)
	if notAddress == nil || name == "" || stringsEqualFold(stringslite.TrimSuffix(name, "."), "localhost") {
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

func rtsearch_lookupIP(name string) (found []IPAddr, _ error) {
	addresses, err := rtsearch_lookup(name)
	for _, address := range addresses {
		found = append(found, IPAddr{IP: ParseIP(address)})
	}
	return found, err
}

// rtsearch_lookupAddr returns the refusal of a reverse lookup, if there is one.
func rtsearch_lookupAddr(address string) error {
	if ParseIP(address) == nil || lookupStaticAddr(address) != nil {
		return nil
	}
	_, err := rtsearch_askAbout(address)
	return err
}
