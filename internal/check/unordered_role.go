package check

var unorderedRole = Rule{
	Name:    RuleUnordered,
	Summary: "A resource does not depend on the service-linked role that it requires",
	Help: "CloudFormation creates resources side by side unless one depends on the other, so the resource can start before its role exists. " +
		"Make it depend on the resource that declares the role.",
	check: func(s *subject, needs []Need) (found []Finding) {
		for _, need := range needs {
			for _, use := range s.failing(need, true) {
				f := s.finding(use.Resource, 0, use.advice(), "This does not wait for %s, which declares the role of %s. %s",
					use.Candidates[0].Label(), need.Spec, use.failure(need.Spec))
				f.Role = need.Spec
				found = append(found, f)
			}
		}
		return found
	},
}
