package install

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aws/smithy-go"
)

// failure words an error of the SDK, without its HTTP details.
func failure(doing string, err error) error {
	api, ok := errors.AsType[smithy.APIError](err)
	switch {
	case !ok:
		return fmt.Errorf("%s: %w", doing, err)
	case api.ErrorCode() == "AccessDenied":
		return fmt.Errorf("%s: %s. docs/install.md lists the permissions that an install needs", doing, strings.TrimSuffix(api.ErrorMessage(), "."))
	}
	return fmt.Errorf("%s: %s: %s", doing, api.ErrorCode(), api.ErrorMessage())
}

// answered reports whether AWS gave an error with this code, and this text in its message.
func answered(err error, code, text string) bool {
	api, ok := errors.AsType[smithy.APIError](err)
	return ok && api.ErrorCode() == code && strings.Contains(api.ErrorMessage(), text)
}
