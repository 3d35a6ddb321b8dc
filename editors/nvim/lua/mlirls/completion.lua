-- Neovim's own completion, as it differs for MLIR.
local M = {}

--- For CompleteDone: after `arith.`, its ops are listed at once.
function M.open_accepted_dialect()
  local item = vim.tbl_get(vim.v.completed_item, "user_data", "nvim", "lsp", "completion_item")
  if vim.v.event.reason == "accept" and item and item.kind == vim.lsp.protocol.CompletionItemKind.Module then
    vim.api.nvim_feedkeys(vim.keycode("<C-x><C-o>"), "in", false)
  end
end

return M
