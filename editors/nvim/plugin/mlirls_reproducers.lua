if vim.g.loaded_mlirls_reproducers then
  return
end
vim.g.loaded_mlirls_reproducers = true

local function run(command, buffer, position, passes)
  require("mlirls.reproducers").run(command, buffer, position, passes)
end

vim.api.nvim_create_user_command("MlirMakeReproducer", function()
  run("mlirls.makeReproducer")
end, { desc = "Make a test that stands alone from this dump" })

vim.api.nvim_create_user_command("MlirRunReproducer", function()
  run("mlirls.runReproducer")
end, { desc = "Show and run the pipeline of this crash reproducer" })

vim.api.nvim_create_user_command("MlirReduce", function(command)
  run("mlirls.reduce", nil, nil, command.args)
end, { nargs = "?", desc = "Shrink this chunk while it fails in the same way" })

vim.api.nvim_create_user_command("MlirStopReducing", function()
  run("mlirls.stopReducing")
end, { desc = "Stop reducing this buffer, and show the smallest input so far" })

-- Code actions. Left to Neovim, they would run and their answers be dropped.
for _, name in ipairs({ "mlirls.makeReproducer", "mlirls.runReproducer", "mlirls.reduce" }) do
  vim.lsp.commands[name] = function(command, context)
    run(name, context.bufnr, command.arguments[2])
  end
end
