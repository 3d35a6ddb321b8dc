-- Reads and writes `.mlirbc` files as text, by way of the user's `mlir-opt`.
local server = require("mlirls.server")

local M = {}

local CONVERSION_MS = 70000 -- the server gives up after 60 s

---@param buffer integer
---@param method string
---@param uri string
---@return string? output
---@return string? problem
local function convert(buffer, method, uri)
  local client, problem = server.client(buffer)
  if not client then
    return nil, problem
  end
  local reply, failure = client:request_sync(method, { uri = uri }, CONVERSION_MS, buffer)
  if not reply or reply.err then
    return nil, reply and reply.err.message or failure or "the server did not answer"
  end
  return reply.result.output
end

--- By way of a second file, so that a failure leaves the old one whole.
---@param path string
---@param bytes string
---@return string? problem
local function replace_file(path, bytes)
  path = vim.uv.fs_realpath(path) or path
  local draft = ("%s.%d.tmp"):format(path, vim.uv.os_getpid())
  local file, problem = io.open(draft, "wb")
  if not file then
    return problem
  end
  local _, unwritten = file:write(bytes)
  local _, unclosed = file:close()
  problem = unwritten or unclosed
  if not problem then
    local old = vim.uv.fs_stat(path)
    if old then
      vim.uv.fs_chmod(draft, old.mode)
    end
    problem = select(2, vim.uv.fs_rename(draft, path))
  end
  if problem then
    os.remove(draft)
  end
  return problem
end

---@param buffer integer
---@param path string
function M.read(buffer, path)
  local options = vim.bo[buffer]
  options.filetype = "mlir"
  if not vim.uv.fs_stat(path) then
    return
  end
  local text, problem = convert(buffer, "mlir/convertFromBytecode", vim.uri_from_fname(path))
  vim.b[buffer].mlirls_unread = not text
  options.modifiable = true
  if not text then
    options.modifiable = false
    return server.complain(("cannot read %s: %s"):format(vim.fs.basename(path), problem))
  end
  local levels = options.undolevels
  options.undolevels = -1 -- or undo would lead back to an empty buffer
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(text, "\r?\n", { trimempty = true }))
  options.undolevels = levels
  options.modified = false
end

--- A buffer that could not be written stays modified, which stops `:wq`.
---@param buffer integer
---@param path string
function M.write(buffer, path)
  local function refuse(problem)
    server.complain(("cannot write %s: %s"):format(vim.fs.basename(path), problem))
  end
  if vim.b[buffer].mlirls_unread then
    return refuse("the buffer is empty because its file could not be read")
  end
  local encoded, problem = convert(buffer, "mlir/convertToBytecode", vim.uri_from_bufnr(buffer))
  problem = problem or replace_file(path, vim.base64.decode(encoded))
  if problem then
    return refuse(problem)
  end
  if path == vim.api.nvim_buf_get_name(buffer) then
    vim.bo[buffer].modified = false
  end
  vim.notify(('"%s" written as bytecode'):format(vim.fn.fnamemodify(path, ":~:.")))
end

return M
