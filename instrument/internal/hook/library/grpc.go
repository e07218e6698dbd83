package library

import (
	"github.com/rtsearch/rtsearch/instrument/internal/hook/recording"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
)

const grpcPath = "google.golang.org/grpc"

// grpc sends its messages as they are, so the hooks on connections see their texts.
// But the message of a status goes into a compressed header.
var grpc = spec.Library{
	Module: grpcPath,
	Oldest: "v1.38.0",
	Newest: "v1.86.0",
	Tables: []spec.Table{{
		Hooks: []spec.Hook{
			{Package: grpcPath + "/internal/transport", Func: "encodeGrpcMessage(message)", Do: recording.AddMessage("<a gRPC status>", "message")},
		},
	}},
}
