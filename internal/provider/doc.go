// Package provider defines the provider once: its templates, and how its
// function is built.
package provider
