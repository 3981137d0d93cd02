package cli

import (
	"context"
	"io"
	"log/slog"

	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/ensureslr/ensure-slr/internal/ensure"
)

// connect returns a client on the SDK's usual credentials.
func connect(ctx context.Context, profile, region string, stderr io.Writer) (*ensure.Client, error) {
	// IAM is global: a region only chooses the partition.
	cfg, err := loadConfig(ctx, profile, region, "us-east-1", stderr)
	if err != nil {
		return nil, err
	}
	log := slog.New(slog.NewTextHandler(stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	return &ensure.Client{IAM: iam.NewFromConfig(cfg), Log: log}, nil
}
