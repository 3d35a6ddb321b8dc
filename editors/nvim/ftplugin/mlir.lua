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

local group = vim.api.nvim_create_augroup("mlirls.completion", { clear = false })
vim.api.nvim_clear_autocmds({ group = group, buffer = 0 })
vim.api.nvim_create_autocmd("CompleteDone", {
  group = group,
  buffer = 0,
  desc = "List what an accepted dialect has",
  callback = require("mlirls.completion").open_accepted_dialect,
})

vim.b.undo_ftplugin = "setlocal commentstring< comments< expandtab< shiftwidth< softtabstop< iskeyword< formatoptions<"
  .. " | execute 'autocmd! mlirls.completion * <buffer>'"
