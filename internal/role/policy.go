package role

// MaxInlinePolicySize is IAM's limit on all the inline policies of one role
// together, in characters other than white space.
const MaxInlinePolicySize = 10240

// Policy is an IAM policy document.
type Policy struct {
	Version   string
	Statement []Statement
}

// Statement is one statement of a [Policy].
type Statement struct {
	Effect    string
	Action    []string
	Resource  []string
	Condition map[string]map[string][]string `json:",omitempty"`
}

// NewPolicy returns a policy of the given statements.
func NewPolicy(statements ...Statement) Policy {
	return Policy{Version: "2012-10-17", Statement: statements}
}

// Allow returns a statement that allows actions on resources.
func Allow(actions []string, resources ...string) Statement {
	return Statement{Effect: "Allow", Action: actions, Resource: resources}
}

// Account is where a policy applies. Either part may be "*" or a placeholder.
type Account struct {
	Partition, ID string
}

// AllowEnsure returns the statements that ensure the roles of these services.
func (a Account) AllowEnsure(services []string) []Statement {
	if len(services) == 0 {
		return []Statement{a.AllowRead()}
	}
	return []Statement{a.AllowRead(), a.AllowCreate(services)}
}

// AllowRead returns the statement that reads any service-linked role.
func (a Account) AllowRead() Statement {
	// The catalogue may misname a role, so reads are not narrowed to its names.
	// IAM authorises a read of a missing role without the path.
	return Allow([]string{"iam:GetRole"}, a.arn(PathPrefix, "*"), a.arn("/", NamePrefix+"*"))
}

// AllowCreate returns the statement that creates only these services' roles.
func (a Account) AllowCreate(services []string) Statement {
	create := Allow([]string{"iam:CreateServiceLinkedRole"}, a.arn(PathPrefix, "*"))
	create.Condition = map[string]map[string][]string{"StringEquals": {"iam:AWSServiceName": services}}
	return create
}

// AllowDescribe returns the statement that changes these services' descriptions.
func (a Account) AllowDescribe(services []string) Statement {
	var arns []string
	for _, service := range services {
		arns = append(arns, a.arn(Spec{Service: service}.Path(), "*"))
	}
	return Allow([]string{"iam:UpdateRole"}, arns...)
}

// AllowDelete returns the statement that claims and deletes a service's
// suffixed roles. The form without a path matches only a role that has gone.
func (a Account) AllowDelete(service string) Statement {
	const suffixed = NamePrefix + "*_*"
	return Allow(
		[]string{"iam:TagRole", "iam:UntagRole", "iam:DeleteServiceLinkedRole", "iam:GetServiceLinkedRoleDeletionStatus"},
		a.arn(Spec{Service: service}.Path(), suffixed), a.arn("/", suffixed))
}

func (a Account) arn(path, name string) string {
	return ARN{Partition: a.Partition, Account: a.ID, Path: path, Name: name}.String()
}
