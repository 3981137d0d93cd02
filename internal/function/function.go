// Package function puts the provider's Lambda function together.
package function

import (
	"io"
	"log/slog"
	"net/http"
	"sync"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/ensureslr/ensure-slr/internal/ensure"
	"github.com/ensureslr/ensure-slr/internal/resource"
	"github.com/ensureslr/ensure-slr/internal/respond"
	"github.com/ensureslr/ensure-slr/internal/role"
)

// New returns the function's handler. It calls connect at most once, when a
// request first needs IAM, and delivers its answers through transport.
func New(connect func() (ensure.IAM, error), transport http.RoundTripper, log io.Writer) lambda.Handler {
	return respond.Responder{
		Work:      resource.Handler{Connect: sync.OnceValues(connect)}.Handle,
		Reserve:   role.AnswerReserve,
		Transport: transport,
		Log:       slog.New(slog.NewJSONHandler(log, nil)),
	}
}
