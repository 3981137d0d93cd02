// Command lambda is the function behind Custom::ServiceLinkedRole,
// Custom::ServiceLinkedRoles and the macro.
package main

import (
	"context"
	"net/http"
	"os"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/ensureslr/ensure-slr/internal/ensure"
	"github.com/ensureslr/ensure-slr/internal/function"
)

func main() {
	lambda.Start(function.New(connect, http.DefaultTransport, os.Stdout))
}

func connect() (ensure.IAM, error) {
	cfg, err := config.LoadDefaultConfig(context.Background())
	if err != nil {
		return nil, err
	}
	return iam.NewFromConfig(cfg), nil
}
