//go:build !linux

package tagger

func requestHugePages([]byte) {}
