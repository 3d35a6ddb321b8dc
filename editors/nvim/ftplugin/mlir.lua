-- No early return: Neovim's own, smaller ftplugin for MLIR may have run first.
vim.b.did_ftplugin = 1

vim.bo.commentstring = "// %s"
vim.bo.comments = ":///,://"
vim.bo.expandtab = true
vim.bo.shiftwidth = 2
vim.bo.softtabstop = 2
-- `%a.b` and `arith.addi` are one word each.
vim.opt_local.iskeyword:append({ "%", ".", "$" })
vim.opt_local.formatoptions:remove("t")
vim.opt_local.formatoptions:append("croql")

vim.b.undo_ftplugin = "setlocal commentstring< comments< expandtab< shiftwidth< softtabstop< iskeyword< formatoptions<"
