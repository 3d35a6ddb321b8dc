-- The server may ask at any moment, and Neovim's prompt would take the keys that the user is typing as the answer.
local M = {}

local PAUSE_MS = 700

local is_asking = false

--- Waits, in a coroutine, until the user pauses in Normal mode and no other question is open.
local function await_pause()
  local waiting, keys = coroutine.running(), 0
  local listener = vim.on_key(function()
    keys = keys + 1
  end)
  local function look()
    local mode = vim.api.nvim_get_mode()
    if keys == 0 and mode.mode == "n" and not mode.blocking and not is_asking then
      vim.on_key(nil, listener)
      assert(coroutine.resume(waiting))
    else
      keys = 0
      vim.defer_fn(look, PAUSE_MS)
    end
  end
  vim.defer_fn(look, PAUSE_MS)
  coroutine.yield()
end

---@type lsp.Handler
function M.ask(...)
  await_pause()
  is_asking = true
  local _, answer = pcall(vim.lsp.handlers["window/showMessageRequest"], ...)
  is_asking = false
  return type(answer) == "table" and answer or vim.NIL
end

return M
