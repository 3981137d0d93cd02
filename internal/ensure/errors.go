package ensure

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/ensureslr/ensure-slr/internal/role"
)

const (
	codeAccessDenied           = "AccessDenied"
	codeConcurrentModification = "ConcurrentModification"
	codeInvalidInput           = "InvalidInput"
	codeNoSuchEntity           = "NoSuchEntity"
)

var (
	// ErrNotFound means that IAM has no such role.
	ErrNotFound = errors.New("no such role")
	// ErrUnknownService means that IAM offers no role for a principal.
	ErrUnknownService = errors.New("IAM has no service-linked role for this principal")

	errNoAnswer   = errors.New("IAM did not answer")
	errIncomplete = errors.New("IAM's answer was incomplete")
)

// callError is the failure of one IAM action, worded for the user.
type callError struct {
	action string
	err    error
}

func (e callError) Unwrap() error { return e.err }

func (e callError) Error() string {
	if !denied(e.err) {
		return brief(e.err)
	}
	said := message(e.err, codeAccessDenied)
	remedy := `allow it in the caller's policy, as "slr policy" and docs/permissions.md show`
	switch {
	case strings.Contains(said, "service control policy"):
		remedy = "ask the organisation's administrator to allow it in the SCP, or to make the change for you"
	case strings.Contains(said, "permissions boundary"):
		remedy = "allow it in the permissions boundary, or have an administrator make the change"
	}
	return fmt.Sprintf("iam:%s was denied: %s. AWS said: %s", e.action, remedy, said)
}

// brief drops the SDK's wrapping, whose request ID differs on every try.
func brief(err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return api.ErrorCode() + ": " + api.ErrorMessage()
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return errNoAnswer.Error()
	}
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		return response.Err.Error()
	}
	return err.Error()
}

// is reports whether IAM answered with this error code.
func is(err error, code string) bool {
	api, ok := errors.AsType[smithy.APIError](err)
	return ok && api.ErrorCode() == code
}

// message returns IAM's message if it answered with this error code.
func message(err error, code string) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok && api.ErrorCode() == code {
		return api.ErrorMessage()
	}
	return ""
}

// transient reports whether trying again may help. Whatever is not a considered
// answer from IAM, such as a timeout or a cut connection, may pass.
func transient(err error) bool {
	if _, answered := errors.AsType[smithy.APIError](err); !answered {
		return true
	}
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		if status := response.HTTPStatusCode(); status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
			return true
		}
	}
	return is(err, codeConcurrentModification) || retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err).Bool()
}

// retryLevel is Warn when IAM cannot be reached. Throttling and lag are routine.
func retryLevel(err error) slog.Level {
	_, answered := errors.AsType[smithy.APIError](err)
	if _, sent := errors.AsType[*smithy.OperationError](err); sent && !answered {
		return slog.LevelWarn
	}
	return slog.LevelInfo
}

func denied(err error) bool {
	return is(err, codeAccessDenied) && !unknownService(err)
}

// unknownService tells a wrong principal from a denial: both are AccessDenied.
func unknownService(err error) bool {
	said := message(err, codeAccessDenied)
	return strings.Contains(said, "Cannot find Service Linked Role template") ||
		strings.Contains(said, "is not a valid AWS service name")
}

// explainCreate adds the remedy to a failure that the spec itself caused.
func explainCreate(spec role.Spec, err error) error {
	if unknownService(err) {
		return fmt.Errorf("%w: %s (AWS said: %s)", ErrUnknownService, role.Hint(spec.Service), message(err, codeAccessDenied))
	}
	if strings.Contains(message(err, codeInvalidInput), "suffix is not allowed") {
		return fmt.Errorf("%w: remove %s", err, role.PropSuffix)
	}
	// A policy that lists principals denies a misspelt one before IAM looks it up.
	if right, ok := role.NearMiss(spec.Service); ok {
		return fmt.Errorf("did you mean %s? %w", right, err)
	}
	return err
}
