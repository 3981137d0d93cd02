package terraform

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// credentialArguments are the provider's arguments that may choose another account.
var credentialArguments = []string{
	"access_key", "allowed_account_ids", "assume_role", "assume_role_with_web_identity", "profile",
	"shared_config_files", "shared_credentials_files",
}

var accountPattern = regexp.MustCompile(`^(?:arn:[\w-]+:[\w-]+:[\w-]*:)?(\d{12})(?::|$)`)

// accountIn returns the account of an ARN or of an account ID, or "".
func accountIn(text string) string {
	if match := accountPattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// accountGroup is the resources of a plan that are in one account.
type accountGroup struct {
	account   string // empty if it is not known
	signIn    string // as in [stack.Stack]
	resources []*resource
}

// groupByAccount returns at least one group. Where an account is not known, the
// resources whose providers sign in alike are together.
func (t *translator) groupByAccount(p *plan, resources []*resource) []*accountGroup {
	signIns := map[string]string{}
	awsSignIns := map[string]bool{}
	for key, provider := range p.Configuration.Providers {
		if provider.Name == "aws" {
			signIns[key] = provider.signIn()
			awsSignIns[signIns[key]] = true
		}
	}
	accounts := t.accountsBySignIn(p, signIns, resources)

	var groups []*accountGroup
	byKey := map[string]*accountGroup{}
	for _, r := range resources {
		signIn := signIns[r.provider]
		account := accounts[signIn]
		if r.provider == "" { // Its block has been removed from the source.
			account = cmp.Or(r.account, account)
		}
		key := cmp.Or(account, signIn)
		if byKey[key] == nil {
			byKey[key] = &accountGroup{account: account}
			groups = append(groups, byKey[key])
			// Where a plan signs in in only one way, that is taken to be the user's way.
			if account == "" && signIn != "" && len(awsSignIns) > 1 {
				byKey[key].signIn = "the provider " + r.provider
			}
		}
		byKey[key].resources = append(byKey[key].resources, r)
	}
	if len(groups) == 0 {
		return []*accountGroup{{}}
	}
	return groups
}

// accountsBySignIn returns the accounts that the plan shows.
func (t *translator) accountsBySignIn(p *plan, signIns map[string]string, resources []*resource) map[string]string {
	accounts := map[string]string{}
	// The first evidence counts, so the best comes first.
	add := func(providerKey, account string) {
		if signIn, ok := signIns[providerKey]; ok && accounts[signIn] == "" {
			accounts[signIn] = account
		}
	}
	p.PriorState.Values.Root.each("aws_caller_identity", func(moduleAddress string, r stateResource) {
		source := t.block(t.scope(moduleAddress).module, "data."+r.Type+"."+r.Name)
		add(source.Provider, accountIn(asText(r.Values.Account)))
	})
	for _, r := range resources {
		add(r.provider, r.account)
	}
	for key, provider := range p.Configuration.Providers {
		add(key, provider.account(t.scope(provider.Module)))
	}
	return accounts
}

// signIn returns a text that is equal for providers that sign in alike. A
// provider that differs only in its region has the same roles.
func (p provider) signIn() string {
	var text strings.Builder
	for _, argument := range credentialArguments {
		if expression := p.Expressions[argument]; expression != nil {
			fmt.Fprintln(&text, p.Module, argument, expression)
		}
	}
	return text.String()
}

// account returns the account that the provider's arguments name, or "".
func (p provider) account(at *scope) string {
	// The provider assumes the web identity's role first, and then each other in turn.
	for _, argument := range []string{"assume_role", "assume_role_with_web_identity"} {
		blocks := asList(p.Expressions[argument])
		if len(blocks) == 0 {
			continue
		}
		arn := at.constant(asObject(blocks[len(blocks)-1])["role_arn"])
		if account := accountIn(asText(arn)); account != "" {
			return account
		}
		break
	}

	allowed := at.constant(p.Expressions["allowed_account_ids"])
	if ids := asList(allowed); len(ids) == 1 {
		allowed = ids[0]
	}
	return accountIn(asText(allowed))
}

// assumeOwnLinkedRoles is for resources whose account the plan does not show. If
// their IAM ARNs all have one account, it takes the service-linked roles among
// them to be in the resources' own. The account itself stays unknown, so that a
// wrong guess cannot keep "slr ensure" from the other roles.
func assumeOwnLinkedRoles(resources []*resource) {
	accounts := map[string]bool{}
	var linkedARNs []*template.Node
	for _, r := range resources {
		eachText(r.properties, func(n *template.Node) {
			if account := accountIn(n.Text); account != "" && strings.Contains(n.Text, ":iam::") {
				accounts[account] = true
				if strings.Contains(n.Text, ":role"+role.PathPrefix) {
					linkedARNs = append(linkedARNs, n)
				}
			}
		})
	}
	if len(accounts) != 1 {
		return
	}
	for _, arn := range linkedARNs {
		arn.Text = strings.Replace(arn.Text, ":"+accountIn(arn.Text)+":", ":${AWS::AccountId}:", 1)
	}
}
