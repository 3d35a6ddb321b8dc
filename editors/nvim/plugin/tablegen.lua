vim.api.nvim_create_autocmd("FileType", {
  group = vim.api.nvim_create_augroup("mlirls.tablegen", {}),
  pattern = "tablegen",
  desc = "Show the faults and the uses of a dialect's definitions",
  callback = function(arguments)
    require("mlirls.tablegen").attach(arguments.buf)
  end,
})

vim.api.nvim_create_user_command("MlirSetUp", function()
  require("mlirls.tablegen").set_up_again()
end, { desc = "Forget the answers about this project, and search it again" })
