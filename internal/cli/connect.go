package cli

import (
	"context"
	"fmt"
	"io"
	"log/slog"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/ensureslr/ensure-slr/internal/ensure"
)

// connect returns a client on the SDK's usual credentials.
func connect(ctx context.Context, profile, region string, stderr io.Writer) (*ensure.Client, error) {
	cfg, err := config.LoadDefaultConfig(ctx,
		config.WithSharedConfigProfile(profile),
		config.WithRegion(region),
		config.WithDefaultRegion("us-east-1"), // IAM is global: a region only chooses the partition.
		config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) {
			o.TokenProvider = func() (code string, err error) {
				fmt.Fprint(stderr, "MFA code: ")
				_, err = fmt.Scanln(&code)
				return code, err
			}
		}))
	if err != nil {
		return nil, fmt.Errorf("check --profile and your AWS configuration: %w", err)
	}
	// Asking now keeps a sign-in out of the first call's timeout and retries.
	if _, err := cfg.Credentials.Retrieve(ctx); err != nil {
		return nil, exitError{exitFailure,
			`no AWS credentials: give --profile, set AWS_PROFILE or AWS_ACCESS_KEY_ID, or run "aws sso login" (` + err.Error() + ")"}
	}

	log := slog.New(slog.NewTextHandler(stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	return &ensure.Client{IAM: iam.NewFromConfig(cfg), Log: log}, nil
}
