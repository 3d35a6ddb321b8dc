local function tests()
  return require("mlirls.tests")
end

local function here()
  local client = vim.lsp.get_clients({ bufnr = 0, name = "mlirls" })[1]
  return vim.lsp.util.make_position_params(0, client and client.offset_encoding or "utf-16").position
end

local function command(name, description, action)
  vim.api.nvim_create_user_command(name, function()
    action(vim.api.nvim_get_current_buf())
  end, { desc = description })
end

command("MlirRunTest", "Run this lit test", function(buffer)
  tests().run(buffer)
end)

command("MlirRunChunk", "Run this chunk of the lit test", function(buffer)
  tests().run(buffer, here())
end)

command("MlirStopTest", "Stop the test that is running", function()
  tests().stop()
end)

command("MlirTestOutput", "Show the output of this test's last run", function(buffer)
  tests().show_output(buffer)
end)

command("MlirUpdateChecks", "Write this chunk's CHECK lines from the real output", function(buffer)
  require("mlirls.checks").update(buffer, here())
end)

-- For a code lens and a code action. Left to Neovim, they would run and their answers be dropped.
vim.lsp.commands["mlirls.runTest"] = function(given, context)
  tests().run(context.bufnr, given.arguments[2])
end

vim.lsp.commands["mlirls.updateChecks"] = function(given, context)
  require("mlirls.checks").update(context.bufnr, given.arguments[2])
end
