//go:build !amd64 || purego

package kernel

func vectorForms() []form { return nil }
