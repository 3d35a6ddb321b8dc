-- Runs a lit test. The server shows its failures as diagnostics; its output is shown here.
local server = require("mlirls.server")

local M = {}

local namespace = vim.api.nvim_create_namespace("mlirls.tests")
local group = vim.api.nvim_create_augroup("mlirls.tests", {})
local results = {} ---@type table<integer, table>
local outputs = {} ---@type table<integer, integer>
local running = {} ---@type table<integer, vim.lsp.Client>

--- Sends a command that `stop` can cancel.
---@param buffer integer
---@param command string
---@param position lsp.Position?
---@param option string
---@param take fun(result: table, client: vim.lsp.Client)
function M.request(buffer, command, position, option, take)
  local client, problem = server.client(buffer)
  if not client then
    return server.complain(problem)
  end
  local params = { command = command, arguments = { vim.uri_from_bufnr(buffer), position or vim.NIL, option } }
  local _, id = client:request("workspace/executeCommand", params, function(failure, result)
    if failure then
      server.complain(failure.message)
    elseif result and vim.api.nvim_buf_is_loaded(buffer) then
      take(result, client)
    end
  end, buffer)
  running[id or 0] = client
end

function M.stop()
  local words = "no test is running"
  for id, client in pairs(running) do
    if client.requests[id] then
      client:cancel_request(id)
      words = "stopped"
    end
  end
  running = {}
  vim.notify("mlirls: " .. words)
end

local function window_of_output(buffer)
  local window = outputs[buffer] and vim.fn.bufwinid(outputs[buffer]) or -1
  return window ~= -1 and window or nil
end

local function open_output(buffer)
  local output = vim.api.nvim_create_buf(false, true)
  outputs[buffer] = output
  vim.api.nvim_buf_set_name(output, ("mlirls://%d/output"):format(output))
  vim.bo[output].bufhidden = "wipe"
  vim.bo[output].syntax = "mlir" -- not the file type: it may be a log, or LLVM IR
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = output, desc = "Close this output" })
  return vim.api.nvim_open_win(output, false, { split = "right", win = math.max(0, vim.fn.bufwinid(buffer)) })
end

--- Beside the test, at the line that is nearest to the first failure.
---@param buffer integer
function M.show_output(buffer)
  local result = results[buffer]
  if not result then
    return server.complain("this test has not been run")
  end
  local window = window_of_output(buffer) or open_output(buffer)
  local output, lines = outputs[buffer], vim.split(result.output:gsub("\n$", ""), "\r?\n")
  vim.bo[output].modifiable = true
  vim.api.nvim_buf_set_lines(output, 0, -1, true, lines)
  vim.bo[output].modifiable = false
  vim.api.nvim_buf_clear_namespace(output, namespace, 0, -1)
  for failure in vim.iter(result.failures):rev() do
    if type(failure.outputLine) == "number" and failure.outputLine < #lines then
      vim.api.nvim_buf_set_extmark(output, namespace, failure.outputLine, 0, { line_hl_group = "Visual" })
      vim.api.nvim_win_set_cursor(window, { failure.outputLine + 1, 0 })
    end
  end
end

--- The chunk is followed through edits by a mark.
local function rerun_on_save(buffer, position)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  local mark = position and vim.api.nvim_buf_set_extmark(buffer, namespace, position.line, 0, { strict = false })
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
  vim.api.nvim_create_autocmd("BufWritePost", {
    group = group,
    buffer = buffer,
    desc = "Run the test again, if test.rerunOnSave is set",
    callback = function()
      local client = vim.lsp.get_clients({ bufnr = buffer, name = "mlirls" })[1]
      if client and vim.tbl_get(client.settings, "mlirls", "test", "rerunOnSave") then
        local line = mark and vim.api.nvim_buf_get_extmark_by_id(buffer, namespace, mark, {})[1]
        M.run(buffer, line and { line = line, character = 0 })
      end
    end,
  })
end

--- With a position, only the chunk there.
---@param buffer integer
---@param position lsp.Position?
function M.run(buffer, position)
  M.request(buffer, "mlirls.runTest", position, "quiet", function(result)
    results[buffer] = result
    rerun_on_save(buffer, position)
    local has_failed = #result.failures > 0
    if (has_failed and result.output ~= "") or window_of_output(buffer) then
      M.show_output(buffer)
    end
    local words = table.concat({ result.summary, unpack(result.notes) }, "; ")
    vim.notify("mlirls: " .. words, has_failed and vim.log.levels.WARN or vim.log.levels.INFO)
  end)
end

return M
