-- nvim -l reproducers.lua NAME, in a folder that holds a copy of ../files.
local user = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), "user.lua"))

local scenarios = {}

function scenarios.make()
  user.open("dump.mlir")
  local test = user.output_of(vim.cmd.MlirMakeReproducer, "mlir")
  user.expect_words(test, "--pass-pipeline='builtin.module(func.func(canonicalize))'")
  vim.cmd("write saved.mlir | close")
  user.expect(table.concat(vim.fn.readfile("saved.mlir"), "\n"), test)
  vim.ui.select = function(items, _, choose)
    choose(vim.iter(items):find(function(item)
      return item.action.title:find("reproducer")
    end))
  end
  user.expect(user.output_of(vim.lsp.buf.code_action, "mlir"), test)
end

function scenarios.run_and_reduce()
  user.open("crash.mlir")
  local original = user.text()
  vim.cmd.MlirStopReducing()
  user.await_message("not being reduced")
  user.expect_words(user.output_of(vim.cmd.MlirRunReproducer, "mlir"), "crashed (SIGABRT)")
  vim.cmd.close()
  local reduced = user.output_of(function()
    vim.cmd("MlirReduce func.func(test-pass-failure)")
  end, "mlir")
  user.expect_words(reduced, "test-pass-failure")
  assert(not reduced:find("addi"), reduced)
  user.await_message("Reduced from 15 lines to 5.")
  vim.cmd.close()
  user.expect(user.text(), original)
end

scenarios[arg[1]]()
