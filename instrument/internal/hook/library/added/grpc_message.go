//go:build ignore

// This file is added to gRPC. It has no generics, which old versions of that module do not allow.

package grpc

// rtsearch_bytes returns the bytes of an encoded message, which is a list of buffers from v1.66 on.
func rtsearch_bytes(message interface{}) []byte {
	switch message := message.(type) {
	case []byte:
		return message
	case interface{ Materialize() []byte }:
		return message.Materialize()
	}
	return nil
}
