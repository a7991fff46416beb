-- For Neovim 0.11 or later. Add these lines to init.lua.
vim.filetype.add({ extension = { rules = "rulegen" } })
vim.lsp.config("rulegen", { cmd = { "rulegen", "lsp" }, filetypes = { "rulegen" }, root_markers = { "go.work", "go.mod" } })
vim.lsp.enable("rulegen")
vim.api.nvim_create_autocmd("FileType", { pattern = "rulegen", command = "setlocal commentstring=//\\ %s expandtab shiftwidth=4" })
