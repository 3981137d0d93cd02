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

// sarifEntry is a result or a notification. A log may have so many that maps would
// take too much memory.
type sarifEntry struct {
	Level     string           `json:"level"`
	Locations [1]sarifLocation `json:"locations"`
	Message   sarifMessage     `json:"message"`
	RuleID    string           `json:"ruleId,omitempty"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

type sarifMessage struct {
	Text string `json:"text"`
}

// writeSARIF writes SARIF 2.1.0, for code scanning.
func writeSARIF(w io.Writer, c checked) error {
	rules := []object{}
	results := []sarifEntry{}
	notifications := []sarifEntry{}
	for _, rule := range check.Rules {
		rules = append(rules, object{
			"id":               rule.Name,
			"shortDescription": sarifText(rule.Summary),
			"fullDescription":  sarifText(rule.Summary + ". " + rule.Help),
			"help":             sarifText(rule.Help),
		})
	}
	for _, report := range c.reports {
		for _, f := range report.Findings {
			result := newSARIFEntry("error", report.File, f.Line, f.text)
			result.RuleID = f.Rule
			results = append(results, result)
		}
		for _, note := range report.Notes {
			notifications = append(notifications, newSARIFEntry("note", report.File, note.Line, note.text))
		}
	}
	for _, passed := range c.Passed {
		notifications = append(notifications, newSARIFEntry("note", passed.File, 0, "Passed over: "+passed.Reason))
	}
	for _, broken := range c.Broken {
		notifications = append(notifications, newSARIFEntry("error", broken.File, broken.Line, broken.Cause))
	}

	return printJSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":    object{"driver": object{"name": "slr", "rules": rules}},
			"results": results,
			// GitHub refuses the whole log of a run that failed, findings and all. A broken
			// input shows in the notifications and the exit status.
			"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": notifications}},
		}},
	})
}

// In SARIF, square brackets make a link, and braces make a placeholder.
var sarifEscapes = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(text string) sarifMessage { return sarifMessage{sarifEscapes.Replace(text)} }

func newSARIFEntry(level, file string, line int, message string) sarifEntry {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		uri.Scheme = "file"
		uri.Path = "/" + strings.TrimPrefix(uri.Path, "/")
	}
	entry := sarifEntry{Level: level, Message: sarifText(message)}
	entry.Locations[0].Physical.Artifact.URI = uri.String()
	entry.Locations[0].Physical.Region.StartLine = max(line, 1)
	return entry
}
