-- What a user does in Neovim, and what they then see.
local M = {}

local PATIENCE_MS = 60000

M.messages = {}
vim.notify = function(message)
  table.insert(M.messages, message)
end

function M.expect(found, wanted)
  assert(vim.deep_equal(found, wanted), ("wanted %s, found %s"):format(vim.inspect(wanted), vim.inspect(found)))
end

function M.expect_words(text, words)
  assert(text:find(words, 1, true), ("no %q in:\n%s"):format(words, text))
end

function M.await(what, condition)
  local came = vim.wait(PATIENCE_MS, function()
    return condition() and true or false
  end, 10)
  assert(came, ("waited in vain for %s; messages: %s"):format(what, vim.inspect(M.messages)))
  return condition()
end

function M.await_message(words)
  M.await(words, function()
    return table.concat(M.messages, "\n"):find(words, 1, true)
  end)
end

function M.text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), "\n")
end

function M.open(path)
  vim.cmd.edit(vim.fn.fnameescape(path))
  M.await("the server", function()
    return vim.lsp.get_clients({ bufnr = 0, name = "mlirls" })[1]
  end)
end

function M.go_to(words)
  vim.cmd("normal! gg")
  assert(vim.fn.search("\\V" .. words, "c") > 0, "no " .. words)
end

function M.press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "x", false)
end

function M.await_diagnostics(count)
  M.await(count .. " diagnostics", function()
    return #vim.diagnostic.get(0) == count
  end)
  return vim.diagnostic.get(0)
end

function M.await_popup()
  return vim.api.nvim_win_get_buf(M.await("a floating window", function()
    return vim.b.lsp_floating_preview
  end))
end

function M.hover()
  M.press("K")
  return M.text(M.await_popup())
end

function M.take_first_code_action()
  vim.ui.select = function(items, _, choose)
    choose(items[1], 1)
  end
  M.press("gra")
end

--- Insert mode and its menu need a main loop, which a script does not have.
function M.in_another_neovim(path)
  local job = vim.fn.jobstart({ vim.v.progpath, "--embed", "--headless", "-n", "-u", "../init.lua", path }, { rpc = true })
  local function run(code)
    return vim.rpcrequest(job, "nvim_exec_lua", code, {})
  end
  M.await("the server", function()
    return run("return #vim.lsp.get_clients({ bufnr = 0 }) > 0")
  end)
  run([[
    vim.o.completeopt = "menuone,noselect"
    vim.lsp.completion.enable(true, vim.lsp.get_clients()[1].id, 0)
  ]])
  local editor = {}
  function editor.type(keys)
    vim.rpcrequest(job, "nvim_input", keys)
  end
  function editor.offers(first)
    M.await(first .. " to be offered", function()
      return run("return vim.fn.pumvisible() == 1 and vim.fn.complete_info().items[1].abbr") == first
    end)
  end
  function editor.shows(words)
    M.await(words, function()
      return table.concat(run("return vim.fn.getline(1, '$')"), "\n"):find(words, 1, true)
    end)
  end
  function editor.quit()
    vim.fn.jobstop(job)
  end
  return editor
end

--- The text of the scratch buffer that an action opens.
function M.output_of(action, filetype)
  local before = vim.api.nvim_get_current_buf()
  action()
  M.await("the output", function()
    return vim.api.nvim_get_current_buf() ~= before
  end)
  M.expect({ vim.bo.buftype, vim.bo.filetype }, { "nofile", filetype })
  return M.text()
end

return M
