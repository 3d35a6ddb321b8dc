-- nvim -l dialects.lua NAME, in a copy of the toy dialect that has no mlirls.toml.
local user = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), "user.lua"))

local OPS = "include/tally/TallyOps.td"
local scenarios, questions = {}, {}

local function picks(title)
  vim.ui.select = function(items, options, choose)
    table.insert(questions, options.prompt)
    choose(vim.iter(items):find(function(item)
      return item.title == title
    end))
  end
end

function scenarios.found()
  picks("Write mlirls.toml")
  user.open("count.mlir")
  user.expect_words(user.await_diagnostics(1)[1].message, "did you mean 'tally.read'")
  user.await("mlirls.toml", function()
    return vim.uv.fs_stat("mlirls.toml")
  end)
  user.expect_words(questions[1], "found the dialect tally")
end

function scenarios.declined()
  picks("Never")
  user.open("count.mlir")
  user.await("the server to give up", function()
    return vim.fn.execute("messages"):find("were not read") or table.concat(user.messages):find("were not read")
  end)
  user.expect({ #questions, vim.fn.glob("build/bin/*.ran"), vim.diagnostic.get(0) }, { 1, "", {} })
  picks("Run It")
  vim.cmd("MlirSetUp")
  user.await_diagnostics(1)
  user.expect(vim.fn.glob("build/bin/*.ran"), "build/bin/llvm-tblgen.ran")
end

function scenarios.td_file()
  picks("Not Now")
  vim.cmd.edit(OPS)
  vim.cmd([[%s/`,` $amount/`,` $amuont/ | write]])
  local found = user.await_diagnostics(1)[1]
  user.expect(vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {}), { "$amuont" })
  user.expect({ vim.fn.maparg("K", "n"), vim.bo.formatexpr, vim.bo.tagfunc }, { "", "", "" })
  user.press("ggO// not saved<Esc>")
  user.go_to("Tally_NewOp")
  user.press("grr")
  local use = user.await("the references", function()
    return vim.fn.getqflist()[1]
  end)
  user.expect_words(use.text, "tally.new")
  user.expect(vim.fs.basename(vim.fn.bufname(use.bufnr)), "count.mlir")
  user.open("count.mlir")
  user.expect(#vim.lsp.get_clients({ name = "mlirls" }), 1)
end

scenarios[arg[1]]()
