-- Finds the server's program, and the client that talks to it.
local M = {}

local START_MS = 15000

--- `mlirls` in PATH, or else the one that `uv sync` made in the clone that holds this plugin.
---@return string
function M.program()
  if vim.fn.executable("mlirls") == 1 then
    return "mlirls"
  end
  local clone = vim.fn.fnamemodify(vim.fn.resolve(debug.getinfo(1, "S").source:sub(2)), ":p:h:h:h:h:h")
  local own = vim.fn.exepath(vim.fs.joinpath(clone, ".venv", vim.fn.has("win32") == 1 and "Scripts" or "bin", "mlirls"))
  return own ~= "" and own or "mlirls"
end

--- The buffer's client. Waits for one that is still starting.
---@param buffer integer
---@return vim.lsp.Client? client
---@return string? problem
function M.client(buffer)
  local function attached()
    return vim.lsp.get_clients({ bufnr = buffer, name = "mlirls" })[1]
  end
  local function settled()
    return attached() ~= nil or #vim.lsp.get_clients({ name = "mlirls", _uninitialized = true }) == 0
  end
  if vim.bo[buffer].filetype == "mlir" then
    vim.wait(START_MS, settled, 10)
  end
  local client = attached()
  return client, not client and "the server is not attached to this buffer; see :checkhealth mlirls" or nil
end

---@param problem string
function M.complain(problem)
  vim.notify("mlirls: " .. vim.trim(problem), vim.log.levels.ERROR)
end

return M
