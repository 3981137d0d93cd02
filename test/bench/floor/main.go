// Command floor is the least that a Go custom resource can do: one IAM call.
package main

import (
	"context"

	"github.com/aws/aws-lambda-go/cfn"
	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/iam"
)

func main() {
	lambda.Start(cfn.LambdaWrap(func(ctx context.Context, _ cfn.Event) (string, map[string]any, error) {
		const name = "AWSServiceRoleForECS"
		cfg, err := config.LoadDefaultConfig(ctx)
		if err == nil {
			_, err = iam.NewFromConfig(cfg).GetRole(ctx, &iam.GetRoleInput{RoleName: new(name)})
		}
		return name, nil, err
	}))
}
