package mcp

// This file keeps a request to the ports on which the program listens.

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/internal/cli/mcp/host"
)

// resolveURL returns the whole URL that the agent means, and the address to connect to, which is one of the listeners.
func resolveURL(text string, listeners []netip.AddrPort) (_ *url.URL, address string, _ error) {
	switch {
	case host.KnowsListeners && len(listeners) == 0:
		return nil, "", misuse("The program does not listen on a TCP port. If it is still starting, call wait.")
	case strings.HasPrefix(text, "/") && len(listeners) == 1:
		text = fmt.Sprintf("http://localhost:%d%s", listeners[0].Port(), text)
	case !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "http://") && !strings.HasPrefix(text, "https://"):
		text = "http://" + text
	}
	target, err := url.Parse(text)
	if err != nil {
		return nil, "", misusef("url is not valid: %v.", err)
	}
	ip, _ := netip.ParseAddr(target.Hostname()) // It is the zero Addr for a name.
	isLocal := target.Hostname() == "localhost" || ip.IsLoopback() || ip.IsUnspecified()
	port := cmp.Or(target.Port(), map[string]string{"http": "80", "https": "443"}[target.Scheme])
	if isLocal && !host.KnowsListeners {
		return target, net.JoinHostPort(target.Hostname(), port), nil
	}
	for _, listener := range listeners {
		if strconv.Itoa(int(listener.Port())) == port && (isLocal || ip == listener.Addr()) {
			// To a dialer, an unspecified address means this machine. The name localhost
			// could lead to another process, which has the same port in the other version of IP.
			return target, listener.String(), nil
		}
	}
	return nil, "", misusef("send reaches only the program. Give url as http://localhost:PORT/PATH, with %s.", cmp.Or(listPorts(listeners), "its port"))
}

// listPorts returns a phrase such as "ports 80, 443", or "" for no address.
func listPorts(addresses []netip.AddrPort) string {
	const maxListed = 10
	var ports []string
	for _, address := range addresses[:min(len(addresses), maxListed)] {
		ports = append(ports, strconv.Itoa(int(address.Port())))
	}
	switch len(ports) {
	case 0:
		return ""
	case 1:
		return "port " + ports[0]
	}
	return "ports " + strings.Join(ports, ", ")
}
