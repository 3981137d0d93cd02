package ensure

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// passing reports whether err is a failed call that is worth another try.
func (c *Client) passing(err error) (callError, bool) {
	fault, ok := errors.AsType[callError](err)
	return fault, ok && (transient(fault.err) || denied(fault.err) && time.Now().Before(c.RetryDenialsUntil))
}

func transient(err error) bool {
	switch {
	case has[notYet](err) || uncertain(err):
		return true
	case has[smithy.APIError](err):
		return status(err) == http.StatusTooManyRequests || is(err, codeConcurrentModification) ||
			retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err).Bool()
	}
	return false
}

// uncertain reports whether a call was sent and got no considered answer, so
// that IAM may or may not have carried it out.
func uncertain(err error) bool {
	if has[smithy.APIError](err) {
		return status(err) >= http.StatusInternalServerError
	}
	sent := has[*smithyhttp.RequestSendError](err) || has[*smithyhttp.ResponseError](err)
	return sent && !misdirected(err) || errors.Is(err, errIncomplete) ||
		errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled)
}

// misdirected reports whether the endpoint is one that no try can reach.
func misdirected(err error) bool {
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return dns.IsNotFound
	}
	// net/http has no error type for an address that is not HTTP's.
	if request, ok := errors.AsType[*url.Error](err); ok {
		if u, err := url.Parse(request.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return true
		}
	}
	return has[*net.AddrError](err) || has[*tls.CertificateVerificationError](err) || errors.Is(err, http.ErrSchemeMismatch)
}

// unanswered reports whether the SDK got no answer from IAM.
func unanswered(err error) bool {
	return has[*smithy.OperationError](err) && !has[smithy.APIError](err)
}

// retryLevel is Warn when IAM cannot be reached. Throttling and lag are routine.
func retryLevel(err error) slog.Level {
	if unanswered(err) {
		return slog.LevelWarn
	}
	return slog.LevelInfo
}

func status(err error) int {
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		return response.HTTPStatusCode()
	}
	return 0
}

func has[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
