-- The list of a log's passes, and an op's way through them.
local rows = require("mlirls.pass_rows")
local server = require("mlirls.server")

local M = {}

local HEIGHT = 15
local QUIET_MS = 300

---@param log integer
---@param command string
---@param arguments any[]
---@param take fun(answer: table)
local function ask(log, command, arguments, take)
  if not vim.api.nvim_buf_is_loaded(log) then
    return server.complain("the log has been closed")
  end
  local client, problem = server.client(log)
  if not client then
    return server.complain(problem)
  end
  client:request("workspace/executeCommand", { command = command, arguments = arguments }, function(failure, answer)
    if failure then
      server.complain(failure.message)
    elseif answer then
      take(answer)
    end
  end, log)
end

--- By default at the cursor.
---@param buffer integer?
---@param position lsp.Position?
function M.follow_op(buffer, position)
  local log, window = buffer or vim.api.nvim_get_current_buf(), vim.api.nvim_get_current_win()
  position = position or { line = vim.fn.line(".") - 1, character = 0 }
  ask(log, "mlirls.followOp", { vim.uri_from_bufnr(log), position }, function(answer)
    local items, here = {}, 1
    for at, step in ipairs(answer.steps) do
      local text = step.title .. (step.guess and " (a guess)" or "") .. (step.text ~= "" and ": " .. step.text or "")
      items[at] = { bufnr = vim.uri_to_bufnr(step.uri), lnum = step.line + 1, text = text }
      here = step.kind == "here" and at or here
    end
    if vim.api.nvim_win_is_valid(window) then
      vim.fn.setloclist(window, {}, " ", { title = "The op's way through the passes", items = items, idx = here })
      vim.api.nvim_set_current_win(window)
      vim.cmd.lopen()
    end
  end)
end

---@return integer buffer
local function open_list()
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, ("mlirls://%d/passes"):format(buffer))
  vim.bo[buffer].bufhidden = "wipe"
  vim.bo[buffer].modifiable = false
  local window = vim.api.nvim_open_win(buffer, true, { split = "below", height = HEIGHT })
  for option, value in pairs({ wrap = false, cursorline = true, number = false, relativenumber = false }) do
    vim.wo[window][0][option] = value
  end
  vim.bo[buffer].filetype = "mlirpasses"
  return buffer
end

---@param list table
local function map_keys(list)
  local function map(key, desc, action)
    vim.keymap.set("n", key, function()
      local pass = list.passes[vim.fn.line(".")]
      return pass and action(pass)
    end, { buffer = list.buffer, desc = desc })
  end
  map("<CR>", "Compare before and after this pass", function(pass)
    local arguments = { pass.uri, { line = pass.line, character = 0 }, "sides" }
    ask(list.log, "mlirls.showPassChanges", arguments, function(sides)
      if sides.before then
        require("mlirls.comparison").show(sides)
      else
        vim.notify(vim.trim(sides.output))
      end
    end)
  end)
  map("o", "Go to this pass's dump", function(pass)
    if vim.api.nvim_win_is_valid(list.window) then
      vim.api.nvim_set_current_win(list.window)
    else
      vim.cmd("aboveleft split")
      list.window = vim.api.nvim_get_current_win()
    end
    vim.cmd("normal! m'")
    vim.cmd("hide buffer " .. vim.uri_to_bufnr(pass.uri))
    vim.fn.cursor(pass.line + 1, 1)
    vim.cmd("normal! zt")
  end)
  map("K", "Count this pass's ops", function(pass)
    vim.lsp.util.open_floating_preview(rows.details(pass), "", { focus_id = "mlirls.passes" })
  end)
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = list.buffer, desc = "Close this list" })
end

--- The list, and then its counts. If the text is as it was, only which dump is the first with an error.
---@param list table
local function fill(list)
  local tick = vim.b[list.log].changedtick
  local function request(skipped, take)
    ask(list.log, "mlirls.passes", { vim.uri_from_bufnr(list.log), skipped }, function(answer)
      if list.tick == tick and vim.api.nvim_buf_is_valid(list.buffer) then
        list.first_invalid = answer.firstInvalid
        take(answer.passes)
        rows.draw(list)
      end
    end)
  end
  local function count(done)
    request(done, function(counted)
      for _, pass in ipairs(counted) do
        list.passes[pass.number] = pass
      end
      if #counted > 0 then
        count(done + #counted)
      end
    end)
  end
  if list.tick == tick then
    return count(#list.passes)
  end
  list.tick = tick
  request(nil, function(passes)
    list.passes = passes
    count(0)
  end)
end

function M.list()
  local log, window = vim.api.nvim_get_current_buf(), vim.api.nvim_get_current_win()
  local client, problem = server.client(log)
  if not client then
    return server.complain(problem)
  elseif vim.fn.search([[IR Dump \(Before\|After\)]], "cnw") == 0 then
    return server.complain("this file has no pass dumps; --mlir-print-ir-after-all prints them to standard error")
  end
  local list = { log = log, window = window, buffer = open_list(), passes = {} }
  map_keys(list)
  fill(list)
  local is_due = false
  vim.api.nvim_create_autocmd({ "DiagnosticChanged", "TextChanged", "BufReadPost" }, {
    buffer = log,
    desc = "Keep the list of passes up to date",
    callback = function()
      if not is_due then
        is_due = true
        vim.defer_fn(function()
          is_due = false
          if vim.api.nvim_buf_is_valid(list.buffer) and vim.api.nvim_buf_is_loaded(log) then
            fill(list)
          end
        end, QUIET_MS)
      end
      return not vim.api.nvim_buf_is_valid(list.buffer)
    end,
  })
end

return M
