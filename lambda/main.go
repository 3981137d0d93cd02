// Command lambda is the function behind Custom::ServiceLinkedRole and
// Custom::ServiceLinkedRoles.
package main

import (
	"context"
	"log/slog"
	"net/http"
	"os"
	"sync"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/ensureslr/ensure-slr/internal/ensure"
	"github.com/ensureslr/ensure-slr/internal/resource"
	"github.com/ensureslr/ensure-slr/internal/respond"
	"github.com/ensureslr/ensure-slr/internal/role"
)

func main() {
	lambda.Start(respond.Responder{
		Work:      resource.Handler{Connect: sync.OnceValues(connect)}.Handle,
		Reserve:   role.AnswerReserve,
		Transport: http.DefaultTransport,
		Log:       slog.New(slog.NewJSONHandler(os.Stdout, nil)),
	})
}

func connect() (ensure.IAM, error) {
	cfg, err := config.LoadDefaultConfig(context.Background())
	if err != nil {
		return nil, err
	}
	return iam.NewFromConfig(cfg), nil
}
