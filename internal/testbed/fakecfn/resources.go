package fakecfn

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// TypeFailure is a resource type whose creation always fails.
const TypeFailure = "Test::Always::Fails"

const (
	typeRole     = "AWS::IAM::Role"
	typePolicy   = "AWS::IAM::Policy"
	typeNative   = "AWS::IAM::ServiceLinkedRole"
	typeFunction = "AWS::Lambda::Function"
	typeMacro    = "AWS::CloudFormation::Macro"
	typeBucket   = "AWS::S3::Bucket"
)

func (r *Resource) isCustom() bool {
	return strings.HasPrefix(r.Type, "Custom::") || r.Type == "AWS::CloudFormation::CustomResource"
}

// put creates r, or updates it from old.
func (s *Stack) put(r, old *Resource) error {
	if old != nil {
		r.PhysicalID = old.PhysicalID
		if r.Type != old.Type {
			return errors.New("update of resource type is not permitted")
		}
	}
	time.Sleep(s.cloud.Pace)
	switch {
	case s.cloud.Refuse[r.logicalID] != "":
		return errors.New(s.cloud.Refuse[r.logicalID])
	case r.Type == typeMacro:
		return s.cloud.putMacro(r)
	case r.isCustom() && old == nil:
		return s.custom("Create", r, nil)
	case r.isCustom():
		return s.custom("Update", r, old)
	case r.Type == typeNative:
		return s.putNative(r)
	case r.Type == TypeFailure:
		return errors.New("failed on purpose")
	}

	for _, name := range s.cloud.needs(r) {
		if role, ok := s.cloud.IAM.Role(name); !ok || s.cloud.IAM.Age(role) < s.cloud.MinAge {
			return fmt.Errorf("unable to assume the service linked role %s", name)
		}
	}
	r.PhysicalID = cmp.Or(r.PhysicalID, fmt.Sprintf("%s-%s-%s", s.name, r.logicalID, s.cloud.Region))
	r.Attributes = map[string]string{"Arn": s.cloud.arn("any", r.PhysicalID)}

	switch r.Type {
	case typeRole:
		r.Attributes["Arn"] = s.cloud.IAM.ARN(cmp.Or(text(r.Properties["Path"]), "/"), r.PhysicalID)
	case typeStack:
		return s.cloud.putNested(r)
	case typeBucket:
		s.cloud.putBucket(r)
	case typeFunction:
		return s.cloud.putFunction(r)
	}
	if old != nil {
		s.deletePolicies(old)
	}
	for _, p := range r.policies() {
		if err := s.cloud.IAM.PutPolicy(p.role, p.name, p.document); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cloud) needs(r *Resource) []string {
	if c.NeedsOf == nil {
		return c.Needs[r.Type]
	}
	return slices.Concat(c.Needs[r.Type], c.NeedsOf(r))
}

func (c *Cloud) putFunction(r *Resource) error {
	location := object(r.Properties["Code"])
	code, err := c.object(text(location["S3Bucket"]), text(location["S3Key"]))
	if err != nil {
		return err
	}
	seconds, _ := strconv.Atoi(cmp.Or(text(r.Properties["Timeout"]), "3"))
	arn := text(r.Properties["Role"])
	r.Attributes["Arn"] = c.AddFunction(r.PhysicalID,
		Function{Role: arn[strings.LastIndex(arn, "/")+1:], Timeout: time.Duration(seconds) * time.Second, Code: code})
	return nil
}

func (c *Cloud) putNested(r *Resource) error {
	source, known := c.Templates[text(r.Properties["TemplateURL"])]
	if !known {
		return nil
	}
	parameters := map[string]string{}
	for name, value := range object(r.Properties["Parameters"]) {
		parameters[name] = text(value)
	}
	child := c.Stack(r.PhysicalID)
	err := child.Deploy(source, parameters)
	for name, value := range child.Outputs {
		r.Attributes["Outputs."+name] = value
	}
	return err
}

func (s *Stack) putNative(r *Resource) error {
	if r.PhysicalID != "" {
		return nil
	}
	service := text(r.Properties["AWSServiceName"])
	name := s.cloud.IAM.Services[service].RoleName
	if suffix := text(r.Properties["CustomSuffix"]); suffix != "" {
		name += "_" + suffix
	}
	if _, taken := s.cloud.IAM.Role(name); taken {
		return fmt.Errorf("service role name %s has been taken in this account", name)
	}
	s.cloud.IAM.Add("/aws-service-role/"+service+"/", name, s.cloud.IAM.TimeLapse)
	r.PhysicalID, r.Attributes = name, map[string]string{"RoleName": name}
	return nil
}

func (s *Stack) remove(r *Resource) error {
	switch {
	case r.retain || r.PhysicalID == "":
	case r.isCustom():
		return s.custom("Delete", r, nil)
	case r.Type == typeNative:
		s.cloud.IAM.Remove(r.PhysicalID)
	case r.Type == typeStack:
		return s.cloud.Stack(r.PhysicalID).Delete()
	default:
		s.deletePolicies(r)
		s.cloud.mu.Lock()
		defer s.cloud.mu.Unlock()
		delete(s.cloud.functions, r.Attributes["Arn"])
		delete(s.cloud.macros, r.PhysicalID)
	}
	return nil
}

func (s *Stack) deletePolicies(r *Resource) {
	for _, p := range r.policies() {
		s.cloud.IAM.DeletePolicy(p.role, p.name)
	}
}

type inlinePolicy struct {
	role, name string
	document   []byte
}

func (r *Resource) policies() []inlinePolicy {
	var all []inlinePolicy
	add := func(role string, policy map[string]any) {
		all = append(all, inlinePolicy{role, text(policy["PolicyName"]), marshal(policy["PolicyDocument"])})
	}
	switch r.Type {
	case typeRole:
		for _, policy := range list(r.Properties["Policies"]) {
			add(r.PhysicalID, object(policy))
		}
	case typePolicy:
		for _, role := range list(r.Properties["Roles"]) {
			add(text(role), r.Properties)
		}
	}
	return all
}
