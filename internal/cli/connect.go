package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// lookupTimeout limits a read that comes before the work, with the SDK's retries.
const lookupTimeout = time.Minute

// connection is an account that "slr ensure" has signed in to.
type connection struct {
	account, region string
	iam             *iam.Client
}

// connect signs in as [loadConfig] does, and asks AWS which account that is.
func connect(ctx context.Context, profile, region, fallbackRegion string, stderr io.Writer) (connection, error) {
	cfg, err := loadConfig(ctx, profile, region, fallbackRegion, stderr)
	if err != nil {
		return connection{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	caller, err := sts.NewFromConfig(cfg).GetCallerIdentity(ctx, nil)
	if err != nil {
		return connection{}, exitError{exitFailure, fmt.Sprintf(
			"AWS did not say which account this is: check the credentials, the region and the endpoint URL (%v)", err)}
	}
	return connection{account: aws.ToString(caller.Account), region: cfg.Region, iam: iam.NewFromConfig(cfg)}, nil
}
