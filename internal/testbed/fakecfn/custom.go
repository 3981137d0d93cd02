package fakecfn

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/ensureslr/ensure-slr/internal/testbed/wire"
)

// Signature is the secret part of every response URL.
const Signature = "c2VjcmV0%2Bc2lnbmF0dXJl%3D"

// Event is a custom-resource request.
type Event struct {
	RequestType           string
	RequestID             string `json:"RequestId"`
	StackID               string `json:"StackId"`
	LogicalID             string `json:"LogicalResourceId"`
	PhysicalID            string `json:"PhysicalResourceId,omitempty"`
	ResourceType          string
	ResponseURL           string
	ServiceToken          string
	ResourceProperties    json.RawMessage
	OldResourceProperties json.RawMessage `json:",omitempty"`
}

// Answer is a custom-resource response.
type Answer struct {
	Status, Reason string
	RequestID      string `json:"RequestId"`
	StackID        string `json:"StackId"`
	LogicalID      string `json:"LogicalResourceId"`
	PhysicalID     string `json:"PhysicalResourceId"`
	Data           map[string]string
}

// Exchange is a request and what came of it.
type Exchange struct {
	Event  Event
	Answer Answer
	Took   time.Duration // until the answer arrived
	Err    error         // no answer, or one that breaks the protocol
}

type upload struct {
	body []byte
	at   time.Time
}

// Send invokes a function, filling in the event's IDs and response URL.
func (c *Cloud) Send(fn Function, event Event) Exchange {
	if event.RequestID == "" {
		event.RequestID = c.uuid()
	}
	uri := fmt.Sprintf("/arn%%3Aaws%%3Acloudformation/%s%%7C%s?Expires=7200&Signature=%s", event.LogicalID, c.uuid(), Signature)
	event.ResponseURL = c.URL + uri
	slot := new(upload)
	c.mu.Lock()
	c.answers[uri] = slot
	c.mu.Unlock()

	start := time.Now()
	payload, err := json.Marshal(event)
	if err == nil {
		_, err = c.Invoke(fn, payload)
	}

	c.mu.Lock()
	got := *slot
	c.mu.Unlock()
	x := Exchange{Event: event, Took: got.at.Sub(start).Truncate(10 * time.Microsecond)}
	if got.body == nil || x.Took > fn.Timeout {
		x.Err = errors.Join(errors.New("CloudFormation did not receive a response from your Custom Resource"), err)
	} else {
		x.Answer, x.Err = decodeAnswer(event, got.body)
	}
	if c.Observe != nil {
		c.Observe(x)
	}
	return x
}

// ServeHTTP is the bucket behind the presigned response URLs.
func (c *Cloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	c.mu.Lock()
	slot := c.answers[r.RequestURI]
	fault := wire.None
	if c.Fault != nil {
		fault = c.Fault()
	}
	c.mu.Unlock()

	if err != nil || slot == nil || r.Header.Get("Content-Type") != "" || r.ContentLength < 0 {
		http.Error(w, "SignatureDoesNotMatch "+r.RequestURI, http.StatusForbidden)
		return
	}
	fault.Apply(w, r, func(http.ResponseWriter) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if slot.body == nil {
			*slot = upload{body, time.Now()}
		}
	})
}

func decodeAnswer(event Event, body []byte) (Answer, error) {
	var a Answer
	switch err := json.Unmarshal(body, &a); {
	case len(body) > 4096:
		return a, errors.New("response object is too long")
	case err != nil || !utf8.Valid(body):
		return a, fmt.Errorf("the response is not JSON: %q", body)
	case a.RequestID != event.RequestID || a.StackID != event.StackID || a.LogicalID != event.LogicalID:
		return a, fmt.Errorf("the response is for another request: %s", body)
	case a.PhysicalID == "" || event.RequestType == "Delete" && a.PhysicalID != event.PhysicalID:
		return a, fmt.Errorf("invalid PhysicalResourceId: %s", body)
	case a.Status != "SUCCESS" && (a.Status != "FAILED" || a.Reason == ""):
		return a, fmt.Errorf("invalid Status or Reason: %s", body)
	}
	return a, nil
}

// custom sends one request for r, and records the physical ID of any answer.
func (s *Stack) custom(requestType string, r, old *Resource) error {
	token := text(r.Properties["ServiceToken"])
	event := Event{
		RequestType:        requestType,
		StackID:            s.id,
		LogicalID:          r.logicalID,
		PhysicalID:         r.PhysicalID,
		ResourceType:       r.Type,
		ServiceToken:       token,
		ResourceProperties: marshal(r.Properties),
	}
	if old != nil {
		if text(old.Properties["ServiceToken"]) != token {
			return errors.New("modifying service token is not allowed")
		}
		event.OldResourceProperties = marshal(old.Properties)
	}
	fn, ok := s.cloud.Function(token)
	if !ok {
		return fmt.Errorf("function not found: %s", token)
	}

	x := s.cloud.Send(fn, event)
	if x.Err != nil {
		return x.Err
	}
	if limit, err := strconv.Atoi(text(r.Properties["ServiceTimeout"])); err == nil && x.Took > time.Duration(limit)*time.Second {
		return errors.New("the response came after ServiceTimeout")
	}
	r.PhysicalID, r.Attributes = x.Answer.PhysicalID, x.Answer.Data
	if x.Answer.Status != "SUCCESS" {
		return fmt.Errorf("received response status [FAILED] from custom resource. Message returned: %s", x.Answer.Reason)
	}
	return nil
}
