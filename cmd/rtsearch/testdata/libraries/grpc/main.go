// Grpc exchanges messages and statuses that hold "fig 42" with itself. See libraries_test.go for the comments.
package main

import (
	"context"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// serve echoes a message that is not empty. An Empty keeps the text among its unknown fields.
func serve(_ any, stream grpc.ServerStream) error {
	message := new(emptypb.Empty)
	stream.RecvMsg(message) // want RecvMsg
	if name, _ := grpc.MethodFromServerStream(stream); name == "/Shop/Fail" {
		return status.Errorf(codes.NotFound, "fig %d", 42) // want Errorf
	}
	return stream.SendMsg(message) // want SendMsg
}

func main() {
	server := grpc.NewServer(grpc.UnknownServiceHandler(serve))
	grpc_health_v1.RegisterHealthServer(server, health.NewServer())
	listener, _ := net.Listen("tcp", "127.0.0.1:0")
	go server.Serve(listener)
	defer server.GracefulStop()

	conn, _ := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	defer conn.Close()
	ctx, empty := context.Background(), new(emptypb.Empty)
	conn.Invoke(ctx, "/Shop/Echo", wrapperspb.String("fig 42"), new(emptypb.Empty)) // want Invoke; Invoke
	conn.Invoke(ctx, "/Shop/Fail", empty, empty)                                    // want Invoke

	// The server of this call has no frame in scope.
	request := &grpc_health_v1.HealthCheckRequest{Service: "fig 42"}
	grpc_health_v1.NewHealthClient(conn).Check(ctx, request) // want Check
}
