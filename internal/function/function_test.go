package function

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/ensure"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

// recorder keeps what is sent through it.
type recorder struct{ strings.Builder }

func (r *recorder) RoundTrip(req *http.Request) (*http.Response, error) {
	_, err := io.Copy(r, req.Body)
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, err
}

func TestTellsAMacroFromACustomResource(t *testing.T) {
	var sent recorder
	function := New(func() (ensure.IAM, error) {
		t.Error("it connected to IAM")
		return nil, io.EOF
	}, &sent, io.Discard)

	response, err := function.Invoke(t.Context(), []byte(`{"requestId": "1", "fragment": {"Resources": {"C": {"Type": "AWS::ECS::Cluster"}}}}`))
	expect.NoError(t, err)
	expect.Contains(t, string(response), `"status":"success"`, "ecs.amazonaws.com")
	expect.Equal(t, "sent by the macro", sent.String(), "")

	response, err = function.Invoke(t.Context(), []byte(`{"RequestType": "Create", "ResponseURL": "http://127.0.0.1/answer",
		"ResourceProperties": {"AWSServiceName": "ecs.amazonaws.com", "fragment": {}}}`))
	expect.NoError(t, err)
	expect.Equal(t, "a custom resource's response", string(response), "")
	expect.Contains(t, sent.String(), `"FAILED"`, "fragment")
}
