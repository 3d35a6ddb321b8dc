if vim.g.loaded_mlirls_passes then
  return
end
vim.g.loaded_mlirls_passes = true

vim.api.nvim_create_user_command("MlirPasses", function()
  require("mlirls.passes").list()
end, { desc = "List the passes of this log" })

vim.api.nvim_create_user_command("MlirFollowOp", function()
  require("mlirls.passes").follow_op()
end, { desc = "Follow this op through the passes" })

vim.api.nvim_create_autocmd("LspAttach", {
  group = vim.api.nvim_create_augroup("mlirls_passes", {}),
  once = true,
  desc = "Show the answer of a code action, which Neovim would drop",
  callback = function()
    vim.lsp.commands["mlirls.followOp"] = function(command, context)
      require("mlirls.passes").follow_op(context.bufnr, command.arguments[2])
    end
  end,
})
