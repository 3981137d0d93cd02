package cli

import (
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/check"
)

// object is a JSON object. SARIF nests too deeply to be worth a type a level.
type object = map[string]any

// writeSARIF writes SARIF 2.1.0, for code scanning.
func writeSARIF(w io.Writer, c checked) error {
	rules, results, notifications := []object{}, []object{}, []object{}
	for _, rule := range check.Rules {
		rules = append(rules, object{"id": rule.Name, "shortDescription": object{"text": rule.Summary}})
	}
	for i, report := range c.reports {
		for _, f := range report.Findings {
			result := sarifEntry("error", c.stacks[i].Name, f.Line, label(c.stacks[i], f.Resource)+": "+f.Message())
			result["ruleId"] = f.Rule
			results = append(results, result)
		}
		for _, note := range report.Notes {
			notifications = append(notifications, sarifEntry("note", c.stacks[i].Name, note.Line, note.Message))
		}
	}
	for _, broken := range c.broken {
		notifications = append(notifications, sarifEntry("error", broken.File, broken.Line, broken.Cause))
	}

	return printJSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "slr", "rules": rules}},
			"results":     results,
			"invocations": []object{{"executionSuccessful": len(c.broken) == 0, "toolExecutionNotifications": notifications}},
		}},
	})
}

func sarifEntry(level, file string, line int, message string) object {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	// In SARIF, square brackets make a link.
	text := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(message)
	return object{
		"level":   level,
		"message": object{"text": text},
		"locations": []object{{"physicalLocation": object{
			"artifactLocation": object{"uri": uri.String()},
			"region":           object{"startLine": max(line, 1)},
		}}},
	}
}
