package fakecfn

import (
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
)

// This file is AWS's query protocol: a form comes in, and XML goes out.

type apiError struct {
	XMLName xml.Name `xml:"ErrorResponse"`
	Code    string   `xml:"Error>Code"`
	Message string   `xml:"Error>Message"`
}

func (e apiError) Error() string { return e.Message }

// Errorf returns an error with one of AWS's codes.
func Errorf(code, format string, args ...any) error {
	return apiError{Code: code, Message: fmt.Sprintf(format, args...)}
}

// WriteError answers with an error. One without a code is a ValidationError.
func WriteError(w http.ResponseWriter, err error) {
	answer, ok := errors.AsType[apiError](err)
	if !ok {
		answer = apiError{Code: "ValidationError", Message: err.Error()}
	}
	w.WriteHeader(http.StatusBadRequest)
	_ = xml.NewEncoder(w).Encode(answer)
}

// Serve answers a call with what act returns. The call is recorded, and may be denied or go wrong.
func (c *Cloud) Serve(w http.ResponseWriter, r *http.Request, act func(action string, form url.Values) (any, error)) {
	action := r.PostFormValue("Action")
	allowed, fault := c.admit(action)
	fault.Apply(w, r, func(w http.ResponseWriter) {
		if !allowed {
			WriteError(w, Errorf("AccessDenied", "User is not authorized to perform: %s%s", action, c.DenyReason))
			return
		}
		result, err := act(action, r.PostForm)
		if err != nil {
			WriteError(w, err)
			return
		}
		fmt.Fprintf(w, "<%sResponse>", action)
		_ = xml.NewEncoder(w).EncodeElement(result, xml.StartElement{Name: xml.Name{Local: action + "Result"}})
		fmt.Fprintf(w, "</%sResponse>", action)
	})
}

// Page returns the few items that follow a call's NextToken, and the next token.
func Page[T any](all []T, form url.Values, size int) (items []T, token string) {
	start, _ := strconv.Atoi(form.Get("NextToken"))
	items = all[min(start, len(all)):]
	if len(items) <= size {
		return items, ""
	}
	return items[:size], strconv.Itoa(start + size)
}

// Members returns the items of a list in a call. The field is empty for a list of strings, or like ".Key".
func Members(form url.Values, list, field string) []string {
	var items []string
	for i := 1; ; i++ {
		key := fmt.Sprintf("%s.member.%d%s", list, i, field)
		if !form.Has(key) {
			return items
		}
		items = append(items, form.Get(key))
	}
}

// ReadParameters returns a call's list of parameters, with UsePreviousValue filled in.
func ReadParameters(form url.Values, list string, previous map[string]string) (map[string]string, error) {
	parameters := map[string]string{}
	for i, key := range Members(form, list, ".ParameterKey") {
		member := fmt.Sprintf("%s.member.%d.", list, i+1)
		parameters[key] = form.Get(member + "ParameterValue")
		if form.Get(member+"UsePreviousValue") != "true" {
			continue
		}
		value, had := previous[key]
		if !had {
			return nil, Errorf("ValidationError", "Cannot specify usePreviousValue as true for a parameter key not in the previous template")
		}
		parameters[key] = value
	}
	return parameters, nil
}

// ReadTags returns a call's tags. They replace all the previous ones, unless the call has no list.
func ReadTags(form url.Values, previous map[string]string) map[string]string {
	keys := Members(form, "Tags", ".Key")
	if len(keys) == 0 && !form.Has("Tags") {
		return previous
	}
	values := Members(form, "Tags", ".Value")
	tags := map[string]string{}
	for i, key := range keys {
		tags[key] = values[i]
	}
	return tags
}

// Parameter is a parameter in an answer.
type Parameter struct{ ParameterKey, ParameterValue string }

// Parameters lists parameters for an answer.
func Parameters(values map[string]string) []Parameter {
	var all []Parameter
	for _, key := range slices.Sorted(maps.Keys(values)) {
		all = append(all, Parameter{key, values[key]})
	}
	return all
}

// Tag is a tag in an answer.
type Tag struct{ Key, Value string }

// Tags lists tags for an answer.
func Tags(values map[string]string) []Tag {
	var all []Tag
	for _, key := range slices.Sorted(maps.Keys(values)) {
		all = append(all, Tag{key, values[key]})
	}
	return all
}
