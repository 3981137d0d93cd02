package terraform

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// credentials are the provider's arguments that may choose another account.
var credentials = []string{
	"access_key", "allowed_account_ids", "assume_role", "assume_role_with_web_identity", "profile",
	"shared_config_files", "shared_credentials_files",
}

var (
	arnAccount    = regexp.MustCompile(`^arn:[\w-]+:[\w-]+:[\w-]*:(\d{12}):`)
	linkedAccount = regexp.MustCompile(`:iam::(\d{12}):role/(?:aws-service-role/|AWSServiceRoleFor)`)
)

func (p *plan) parts() ([]*stack.Stack, error) {
	t, signIns := newTranslator(p), p.signIns()
	var order []string
	groups := map[string][]resource{}
	for i := range p.Changes {
		if r, ok := t.translate(&p.Changes[i]); ok {
			signIn := signIns[r.provider]
			if groups[signIn] == nil {
				order = append(order, signIn)
			}
			groups[signIn] = append(groups[signIn], r)
		}
	}
	if len(order) == 0 {
		order = []string{""}
	}

	callers := map[string]string{}
	t.eachCaller(p.PriorState.Values.Root, func(provider, account string) { callers[signIns[provider]] = account })
	parts := make([]*stack.Stack, len(order))
	for i, signIn := range order {
		var err error
		if parts[i], err = newPart(groups[signIn], callers[signIn]); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

func newPart(resources []resource, account string) (*stack.Stack, error) {
	fields := make([]template.Field, len(resources))
	for i, r := range resources {
		fields[i], account = r.Field, cmp.Or(account, r.account)
	}
	root := single("Resources", template.MappingOf(fields...))
	t, err := template.New(root)
	if err != nil {
		return nil, err
	}
	for _, r := range resources {
		if translated := t.Resource(r.Key); translated != nil {
			translated.Deployed = r.deployed
			translated.SourceType = r.sourceType
		}
	}
	// A first plan does not say where it goes. Take the account whose linked roles
	// it names, if there is only one.
	if account == "" {
		if named := slices.Compact(linkedAccounts(root, nil)); len(named) == 1 {
			account = named[0]
		}
	}
	return &stack.Stack{Template: attach(t), Dialect: stack.Terraform, Account: account, PartialOrder: true}, nil
}

// signIns returns, by a provider's key, a text that is equal for providers that
// sign in alike. A provider that differs only in its region has the same roles.
func (p *plan) signIns() map[string]string {
	signIns := map[string]string{}
	for key, provider := range p.Configuration.Providers {
		var text strings.Builder
		for _, argument := range credentials {
			if expression := provider.Expressions[argument]; expression != nil {
				text.WriteString(provider.Module + " " + argument + string(expression))
			}
		}
		signIns[key] = text.String()
	}
	return signIns
}

// eachCaller visits the accounts that aws_caller_identity has read.
func (t *translator) eachCaller(m stateModule, visit func(provider, account string)) {
	for _, r := range m.Resources {
		if account, _ := r.Values.Account.(string); r.Type == "aws_caller_identity" && account != "" {
			_, block := t.find(m.Address, "data."+r.Type+"."+r.Name)
			visit(block.Provider, account)
		}
	}
	for _, child := range m.Children {
		t.eachCaller(child, visit)
	}
}

func accountOf(arn string) string {
	if m := arnAccount.FindStringSubmatch(arn); m != nil {
		return m[1]
	}
	return ""
}

// linkedAccounts appends the account of each service-linked role's ARN in n.
func linkedAccounts(n *template.Node, accounts []string) []string {
	if strings.Contains(n.Text, ":role/") {
		for _, m := range linkedAccount.FindAllStringSubmatch(n.Text, -1) {
			accounts = append(accounts, m[1])
		}
	}
	for _, item := range n.Items {
		accounts = linkedAccounts(item, accounts)
	}
	for _, f := range n.Fields {
		accounts = linkedAccounts(f.Value, accounts)
	}
	return accounts
}
