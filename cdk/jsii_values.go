package cdk

import (
	"encoding/json"

	"github.com/aws/aws-cdk-go/awscdk/v2"
)

// orZero returns the value of an optional prop.
func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

// values returns the strings of an optional list prop.
func values(list *[]*string) []string {
	var all []string
	if list != nil {
		for _, item := range *list {
			all = append(all, orZero(item))
		}
	}
	return all
}

// isToken reports whether text is known only at deploy time.
func isToken(text string) bool {
	return *awscdk.Token_IsUnresolved(text)
}

// isListToken reports whether a whole list is known only at deploy time.
func isListToken(list []string) bool {
	return len(list) == 1 && !isToken(list[0]) && *awscdk.Token_IsUnresolved(list)
}

// toJSON returns v in JSON's own types, which jsii can carry.
func toJSON(v any) (value any) {
	if err := json.Unmarshal(marshal(v), &value); err != nil {
		panic(err)
	}
	return value
}

func marshal(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err) // It is given only plain data.
	}
	return data
}
