package fakeiam

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

const inProgress = "IN_PROGRESS"

type task struct {
	id, status string
	role       *Role
	started    time.Time
}

type reasonXML struct {
	Reason    string
	Region    string   `xml:"RoleUsageList>member>Region"`
	Resources []string `xml:"RoleUsageList>member>Resources>member"`
}

func (a *Account) startDeletion(r *Role) (result, *failure) {
	if !strings.HasPrefix(r.Path, "/aws-service-role/") {
		return result{}, fail(http.StatusNotFound, "NoSuchEntity", "%s exists but is not a service role.", r.Name)
	}
	for _, t := range a.tasks {
		if t.role == r && t.status == inProgress {
			return result{DeletionTaskID: t.id}, nil
		}
	}
	id := fmt.Sprintf("task%s%s/00000000-0000-4000-8000-%012d", r.Path, r.Name, len(a.tasks))
	a.tasks = append(a.tasks, &task{id: id, status: inProgress, role: r, started: time.Now()})
	return result{DeletionTaskID: id}, nil
}

func (a *Account) deletionStatus(req request) (result, *failure) {
	i := slices.IndexFunc(a.tasks, func(t *task) bool { return t.id == req.Params.Get("DeletionTaskId") })
	if i < 0 || time.Since(a.tasks[i].started) < a.Lag+a.TaskLag {
		return result{}, fail(http.StatusNotFound, "NoSuchEntity", "Cannot find deletion status for given id.")
	}
	t := a.tasks[i]
	// Which ARN is checked once the role has gone is not recorded; GetRole's is assumed.
	if _, failed := a.find(req, t.role.Name); failed != nil && failed.status == http.StatusForbidden {
		return result{}, failed
	}
	if t.status == "FAILED" {
		return result{Status: t.status, Reason: &reasonXML{"The role is in use.", "us-east-1", t.role.UsedBy}}, nil
	}
	return result{Status: t.status}, nil
}

func (a *Account) finishTasks() {
	for _, t := range a.tasks {
		switch {
		case t.status != inProgress || time.Since(t.started) < a.Deletion:
		case a.roles[strings.ToLower(t.role.Name)] != t.role:
			t.status = "SUCCEEDED" // It was removed meanwhile.
		case len(t.role.UsedBy) > 0:
			t.status = "FAILED"
		default:
			t.status = "SUCCEEDED"
			delete(a.roles, strings.ToLower(t.role.Name))
			a.publish(t.role.Name, t.started.Add(a.Deletion+a.Lag))
			a.deleted = append(a.deleted, *t.role)
		}
	}
}
