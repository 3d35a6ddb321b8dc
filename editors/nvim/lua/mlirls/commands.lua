-- The server's commands, whose output is shown in a scratch buffer.
local server = require("mlirls.server")

local M = {}

---@param client vim.lsp.Client
---@param name string
---@param filetype string
---@param text string
local function show(client, name, filetype, text)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, ("mlirls://%d/%s.%s"):format(buffer, name, filetype))
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(text, "\r?\n", { trimempty = true }))
  vim.bo[buffer].bufhidden = "wipe"
  vim.bo[buffer].modifiable = false
  vim.api.nvim_open_win(buffer, true, { vertical = true })
  vim.bo[buffer].filetype = filetype
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buffer, desc = "Close this output" })
  if filetype == "mlir" then
    vim.lsp.buf_attach_client(buffer, client.id) -- for hovers, and for the next pipeline
  end
end

---@param buffer integer
---@param request { command: string, name: string, filetype: string, position: lsp.Position?, argument: string? }
local function run(buffer, request)
  local client, problem = server.client(buffer)
  if not client then
    return server.complain(problem)
  end
  local position = request.position or vim.lsp.util.make_position_params(0, client.offset_encoding).position
  local params = { command = request.command, arguments = { vim.uri_from_bufnr(buffer), position, request.argument } }
  client:request("workspace/executeCommand", params, function(failure, result)
    if failure then
      server.complain(failure.message)
    elseif result and result.before then
      require("mlirls.comparison").show(result)
    elseif result then
      show(client, request.name, request.filetype, result.output)
    end
  end, buffer)
end

local last_pipeline = "canonicalize"

--- Asks for the pipeline if none is given, and offers the flags of the RUN lines.
---@param pipeline string?
function M.run_pipeline(pipeline)
  local buffer = vim.api.nvim_get_current_buf()
  local function go(chosen)
    if chosen and vim.trim(chosen) ~= "" then
      last_pipeline = chosen
      run(buffer, { command = "mlirls.runPipeline", name = "after-pipeline", filetype = "mlir", argument = chosen })
    end
  end
  local function edit(chosen)
    if chosen then
      vim.ui.input({ prompt = "Pass pipeline: ", default = chosen }, go)
    end
  end
  if pipeline and pipeline ~= "" then
    return go(pipeline)
  end
  local client, problem = server.client(buffer)
  if not client then
    return server.complain(problem)
  end
  local params = { command = "mlirls.listPipelines", arguments = { vim.uri_from_bufnr(buffer) } }
  client:request("workspace/executeCommand", params, function(_, offered)
    if offered and #offered > 1 then
      vim.ui.select(offered, { prompt = "Start from the flags of a RUN line" }, edit)
    else
      edit(offered and offered[1] or last_pipeline)
    end
  end, buffer)
end

function M.show_generic()
  run(vim.api.nvim_get_current_buf(), { command = "mlirls.showGeneric", name = "generic", filetype = "mlir" })
end

--- By default at the cursor.
---@param buffer integer?
---@param position lsp.Position?
function M.show_pass_changes(buffer, position)
  local request = { command = "mlirls.showPassChanges", name = "pass", filetype = "diff", position = position }
  run(buffer or vim.api.nvim_get_current_buf(), request)
end

function M.compare_pass()
  local request = { command = "mlirls.showPassChanges", name = "pass", filetype = "diff", argument = "sides" }
  run(vim.api.nvim_get_current_buf(), request)
end

return M
