package testbed

import (
	"fmt"
	"testing"
	"time"

	"github.com/ensureslr/ensure-slr/internal/testbed/fakecfn"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeorg"
)

// OU is the organisational unit that holds the members of a new organisation.
const OU = "ou-ab12-34cd56ef"

// Member returns the ID of a member account, counted from 0.
func Member(i int) string { return fmt.Sprint(200000000000 + i) }

// NewOrganization returns an organisation whose accounts use three regions, and run the
// function in this process. Each resource takes pace to deploy. Every other member is in an OU below [OU].
func NewOrganization(t *testing.T, members int, pace time.Duration) *fakeorg.Organization {
	t.Helper()
	org := fakeorg.New(func(account *fakeiam.Account, region string) *fakecfn.Cloud {
		bed := InRegion(account, region)
		t.Cleanup(bed.Close)
		bed.Pace = pace
		return bed.Cloud
	}, "ap-south-1", "eu-west-1", "us-east-1")

	parents := []string{OU, "ou-ab12-children"}
	org.AddOU(parents[0], fakeorg.Root)
	org.AddOU(parents[1], parents[0])
	for i := range members {
		org.AddAccount(Member(i), parents[i%2])
	}
	return org
}
