// Package install deploys and upgrades the provider through CloudFormation's API.
//
// It uses two stacks. The first holds a bucket for the function's code, and the
// second is the provider. So the provider goes from one working template to the
// next in a single update, whichever of our templates deployed it.
package install

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/ensureslr/ensure-slr/internal/contract"
)

// Plan is what an install would do in one region.
type Plan struct {
	Account, Region string
	// Stack is the provider's stack, and CodeStack holds the bucket.
	Stack, CodeStack string
	// Upgrade means that the provider is there already.
	Upgrade  bool
	Settings []Setting

	provider, bucket *stack
	s3               *s3.Client
	progress         func(string)
}

// Result is an installed provider.
type Result struct {
	Token string
	// Changed is false if everything was up to date.
	Changed bool
	// Macro reports whether the provider comes with the macro.
	Macro bool
}

// Prepare reads the account and region of cfg, and changes nothing. If a stack
// is busy, it waits. The plan reports its progress a line at a time.
func Prepare(ctx context.Context, cfg aws.Config, r Request, progress func(string)) (*Plan, error) {
	caller, err := sts.NewFromConfig(cfg).GetCallerIdentity(ctx, nil)
	if err != nil {
		return nil, failure("asking STS for the account", err)
	}
	// CloudFormation's rate limit is low, and every deployment in the region shares it.
	client := cloudformation.NewFromConfig(cfg, func(o *cloudformation.Options) { o.RetryMaxAttempts = 8 })
	p := &Plan{
		Account: aws.ToString(caller.Account), Region: cfg.Region, Stack: r.Stack, CodeStack: r.Stack + codeSuffix,
		s3: s3.NewFromConfig(cfg), progress: progress,
	}
	p.provider = &stack{client: client, progress: progress, name: p.Stack, template: providerTemplate()}
	p.bucket = &stack{client: client, progress: progress, name: p.CodeStack, template: bucketTemplate()}
	for _, s := range []*stack{p.provider, p.bucket} {
		if err := s.inspect(ctx); err != nil {
			return nil, err
		}
	}
	p.Upgrade, p.Settings = p.provider.live(), r.settings(p.provider.parameters())
	return p, nil
}

// Apply installs the provider with code, the function's zip.
func (p *Plan) Apply(ctx context.Context, code []byte) (Result, error) {
	bucketChanged, err := p.bucket.deploy(ctx, nil)
	if err != nil {
		return Result{}, err
	}
	bucket, key := p.bucket.output("Bucket"), fmt.Sprintf("%x.zip", sha256.Sum256(code))
	uploaded, err := p.upload(ctx, bucket, key, code)
	if err != nil {
		return Result{}, err
	}

	parameters := []types.Parameter{
		{ParameterKey: new(codeBucket), ParameterValue: &bucket},
		{ParameterKey: new(codeKey), ParameterValue: &key},
	}
	for _, s := range p.Settings {
		switch s.Origin {
		case Given:
			parameters = append(parameters, types.Parameter{ParameterKey: &s.Key, ParameterValue: &s.Value})
		case Kept: // CloudFormation resets a parameter that is left out.
			parameters = append(parameters, types.Parameter{ParameterKey: &s.Key, UsePreviousValue: new(true)})
		case Default:
		}
	}
	changed, err := p.provider.deploy(ctx, parameters)
	if err != nil {
		return Result{}, err
	}
	return Result{
		Token:   p.provider.output("ServiceToken"),
		Changed: bucketChanged || uploaded || changed,
		Macro:   p.provider.parameters()["ExportName"] == contract.TokenExport,
	}, nil
}

// upload puts the code in the bucket, unless it is there.
func (p *Plan) upload(ctx context.Context, bucket, key string, code []byte) (uploaded bool, err error) {
	if _, err := p.s3.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &bucket, Key: &key, ExpectedBucketOwner: &p.Account}); err == nil {
		return false, nil
	}
	p.progress(fmt.Sprintf("Uploading s3://%s/%s", bucket, key))
	_, err = p.s3.PutObject(ctx, &s3.PutObjectInput{Bucket: &bucket, Key: &key, ExpectedBucketOwner: &p.Account, Body: bytes.NewReader(code)})
	if answered(err, "NoSuchBucket", "") {
		return false, fmt.Errorf("the bucket %s no longer exists. Delete the stack %s, then install again", bucket, p.CodeStack)
	}
	if err != nil {
		return false, failure("uploading the code to the bucket "+bucket, err)
	}
	return true, nil
}
