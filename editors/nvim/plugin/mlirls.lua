if vim.g.loaded_mlirls then
  return
end
vim.g.loaded_mlirls = true

local group = vim.api.nvim_create_augroup("mlirls", {})

for event, action in pairs({ BufReadCmd = "read", BufWriteCmd = "write" }) do
  vim.api.nvim_create_autocmd(event, {
    group = group,
    pattern = "*.mlirbc",
    nested = true,
    desc = "Edit MLIR bytecode as text",
    callback = function(arguments)
      require("mlirls.bytecode")[action](arguments.buf, vim.fn.fnamemodify(arguments.match, ":p"))
    end,
  })
end

vim.api.nvim_create_user_command("MlirRunPipeline", function(command)
  require("mlirls.commands").run_pipeline(command.args)
end, { nargs = "?", desc = "Run a pass pipeline on this chunk" })

vim.api.nvim_create_user_command("MlirShowGeneric", function()
  require("mlirls.commands").show_generic()
end, { desc = "Show this chunk in generic form" })

vim.api.nvim_create_user_command("MlirShowPassChanges", function()
  require("mlirls.commands").show_pass_changes()
end, { desc = "Show what this pass changed" })

vim.api.nvim_create_user_command("MlirComparePass", function()
  require("mlirls.commands").compare_pass()
end, { desc = "Show the programs before and after this pass side by side" })
