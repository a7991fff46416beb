package lsp

var (
	PathsIgnoreCase = &pathsIgnoreCase
	Respell         = respell
	RowsOf          = rowsOf
)
