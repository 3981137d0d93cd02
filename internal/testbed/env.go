package testbed

import (
	"os"
	"strings"
)

// Env is the whole environment of a process that may reach only endpoint. An
// empty access key gives it no credentials.
func Env(endpoint, region, accessKey string) []string {
	env := []string{
		"AWS_ENDPOINT_URL=" + endpoint,
		"AWS_REGION=" + region,
		"AWS_EC2_METADATA_DISABLED=true",
		"AWS_CONFIG_FILE=" + os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
	}
	if accessKey != "" {
		env = append(env, "AWS_ACCESS_KEY_ID="+accessKey, "AWS_SECRET_ACCESS_KEY=dummy")
	}
	return env
}

// Isolate cuts this process and its children off from the user's AWS account.
func Isolate() {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "CDK_") {
			_ = os.Unsetenv(name)
		}
	}
	for _, entry := range Env("http://127.0.0.1:1", "us-east-1", "dummy") {
		name, value, _ := strings.Cut(entry, "=")
		_ = os.Setenv(name, value)
	}
}
