package fakecfn

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// transform runs a document's transforms in order, and reads the result.
func (t *template) transform(document map[string]any) (err error) {
	steps := list(document["Transform"])
	if len(steps) == 0 {
		return nil
	}
	delete(document, "Transform")
	for _, step := range steps {
		name, params := text(step), map[string]any{}
		if fields := object(step); fields != nil {
			name, params = text(fields["Name"]), object(t.eval(object(fields["Parameters"])))
		}
		if name == "AWS::Serverless-2016-10-31" {
			serverless(document)
		} else if document, err = t.runMacro(name, params, document); err != nil {
			return err
		}
	}
	t.processed = string(marshal(document))
	return t.read(document)
}

// serverless gives SAM's resources their types. It generates no other resource.
func serverless(document map[string]any) {
	for _, value := range object(document["Resources"]) {
		switch resource := object(value); resource["Type"] {
		case "AWS::Serverless::Function":
			resource["Type"] = typeFunction
		case "AWS::Serverless::SimpleTable":
			resource["Type"] = "AWS::DynamoDB::Table"
		}
	}
}

func (t *template) runMacro(name string, params, fragment map[string]any) (map[string]any, error) {
	c := t.cloud
	id, requestID := c.IAM.ID+"::"+name, c.uuid()
	c.mu.Lock()
	fn, ok := c.functions[c.macros[name]]
	c.mu.Unlock()
	if !ok {
		return nil, fmt.Errorf("no transform named %s found", id)
	}
	values := map[string]any{}
	for parameter := range t.Parameters {
		values[parameter] = t.values[parameter]
	}

	payload, err := c.Invoke(fn, marshal(map[string]any{
		"accountId": c.IAM.ID, "region": c.Region, "requestId": requestID, "transformId": id,
		"fragment": fragment, "params": params, "templateParameterValues": values,
	}))
	var response struct {
		RequestID, Status, ErrorMessage string
		Fragment                        json.RawMessage
	}
	switch {
	case err != nil || json.Unmarshal(payload, &response) != nil || response.RequestID != requestID:
		return nil, errors.Join(fmt.Errorf("received malformed response from transform %s", id), err)
	case !strings.EqualFold(response.Status, "success"):
		return nil, fmt.Errorf("transform %s failed with: %s", id, response.ErrorMessage)
	case !strings.HasPrefix(string(response.Fragment), "{"):
		return nil, errors.New("template format error: unsupported structure")
	}
	return parse(response.Fragment)
}

func (c *Cloud) putMacro(r *Resource) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	name := text(r.Properties["Name"])
	if _, taken := c.macros[name]; taken && name != r.PhysicalID {
		return fmt.Errorf("%s already exists", name)
	}
	r.PhysicalID, c.macros[name] = name, text(r.Properties["FunctionName"])
	return nil
}
