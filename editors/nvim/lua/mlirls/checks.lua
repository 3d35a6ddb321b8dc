-- Writes a test's CHECK lines from the real output, once the user has seen them.
local server = require("mlirls.server")

local M = {}

local function open_side(name, lines, how)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, ("mlirls://%d/%s"):format(buffer, name))
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  vim.bo[buffer].bufhidden = "wipe"
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].syntax = "mlir"
  vim.cmd(how .. " sbuffer " .. buffer)
  vim.cmd.diffthis()
  return buffer
end

local function preview(buffer, update, encoding)
  local window = vim.api.nvim_get_current_win()
  local function close()
    vim.cmd.tabclose()
    if vim.api.nvim_win_is_valid(window) then
      vim.api.nvim_set_current_win(window)
    end
  end
  local function apply()
    close()
    if not vim.api.nvim_buf_is_loaded(buffer) or vim.lsp.util.buf_versions[buffer] ~= update.version then
      return server.complain("the text has changed since these CHECK lines were written")
    end
    vim.lsp.util.apply_text_edits(update.edits, buffer, encoding)
  end
  local old = open_side("now", vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "tab")
  local new = open_side("updated", vim.split(update.text:gsub("\r?\n$", ""), "\r?\n"), "vertical rightbelow")
  vim.wo.winbar = "New CHECK lines: <CR> applies them, q discards them"
  vim.wo[vim.fn.bufwinid(old)].winbar = "As it is now"
  for _, side in ipairs({ old, new }) do
    vim.keymap.set("n", "<CR>", apply, { buffer = side, desc = "Apply these CHECK lines" })
    vim.keymap.set("n", "q", close, { buffer = side, desc = "Discard these CHECK lines" })
  end
end

---@param buffer integer
---@param position lsp.Position
function M.update(buffer, position)
  require("mlirls.tests").request(buffer, "mlirls.updateChecks", position, "preview", function(update, client)
    if #update.edits > 0 then
      preview(buffer, update, client.offset_encoding)
    end
    vim.notify("mlirls: " .. table.concat({ update.summary, unpack(update.notes) }, "; "))
  end)
end

return M
