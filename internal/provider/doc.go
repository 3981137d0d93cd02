// Package provider defines the provider once: its templates, its names and how
// its function is built.
package provider
