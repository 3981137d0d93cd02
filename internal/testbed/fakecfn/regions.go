package fakecfn

import (
	"net/http"
	"regexp"

	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

// Every account has the regions that were opened before 20 March 2019.
var signedForDefaultRegion = regexp.MustCompile(
	`/(us-(east|west)-[12]|ca-central-1|sa-east-1|eu-(central-1|north-1|west-[123])|ap-(south-1|northeast-[123]|southeast-[12])|cn-[a-z]+-1|us-gov-[a-z]+-1)/`)

// ServeUnusedRegion answers for a region that a test has not set up. It is
// empty or, if an account must opt in to it, not enabled.
func ServeUnusedRegion(w http.ResponseWriter, r *http.Request, account *fakeiam.Account) {
	if !signedForDefaultRegion.MatchString(r.Header.Get("Authorization")) {
		WriteError(w, Errorf("InvalidClientTokenId", "The security token included in the request is invalid."))
		return
	}
	New(account, "unused").ServeQuery(w, r)
}
