// Package tables has rules that read constant lists.
package tables
