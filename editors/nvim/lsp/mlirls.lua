---@type vim.lsp.Config
return {
  cmd = { require("mlirls.server").program() },
  filetypes = { "mlir" },
  root_markers = { "mlirls.toml", ".git" },
  handlers = {
    ["window/showMessageRequest"] = function(...)
      return require("mlirls.questions").ask(...)
    end,
  },
  commands = {
    -- A code action. Left to Neovim, it would run and its answer be dropped.
    ["mlirls.showPassChanges"] = function(command, context)
      require("mlirls.commands").show_pass_changes(context.bufnr, command.arguments[2])
    end,
  },
}
