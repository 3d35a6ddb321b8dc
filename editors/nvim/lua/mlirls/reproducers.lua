-- Making, running and reducing a reproducer. Each result is a new buffer, which `:write NAME` saves.
local server = require("mlirls.server")

local M = {}

local NAMES = { ["mlirls.makeReproducer"] = "reproducer", ["mlirls.runReproducer"] = "run", ["mlirls.reduce"] = "reduced" }

---@param client vim.lsp.Client
---@param name string
---@param text string
local function show(client, name, text)
  local buffer = vim.api.nvim_create_buf(true, true)
  vim.api.nvim_buf_set_name(buffer, ("mlirls://%d/%s.mlir"):format(buffer, name))
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(text, "\r?\n", { trimempty = true }))
  vim.api.nvim_open_win(buffer, true, { vertical = true })
  vim.bo[buffer].filetype = "mlir"
  vim.lsp.buf_attach_client(buffer, client.id)
end

--- By default at the cursor.
---@param command string
---@param buffer integer?
---@param position lsp.Position?
---@param passes string?
function M.run(command, buffer, position, passes)
  buffer = buffer or vim.api.nvim_get_current_buf()
  local client, problem = server.client(buffer)
  if not client then
    return server.complain(problem)
  end
  position = position or vim.lsp.util.make_position_params(0, client.offset_encoding).position
  if command == "mlirls.reduce" then
    vim.notify("mlirls: reducing; :MlirStopReducing keeps the smallest input so far")
  end
  local params = { command = command, arguments = { vim.uri_from_bufnr(buffer), position, passes } }
  client:request("workspace/executeCommand", params, function(failure, result)
    if failure then
      server.complain(failure.message)
    elseif result then
      show(client, NAMES[command], result.output)
      if result.summary then
        vim.notify("mlirls: " .. result.summary)
      end
    end
  end, buffer)
end

return M
