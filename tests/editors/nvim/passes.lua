-- nvim -l passes.lua NAME, in a folder that holds a copy of ../files.
local user = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), "user.lua"))

local scenarios = {}

local function open_list(last_words)
  vim.cmd("MlirPasses")
  user.await(last_words, function()
    return user.text():find(last_words)
  end)
end

local function look_of(line)
  local marks = vim.api.nvim_buf_get_extmarks(0, -1, { line - 1, 0 }, { line - 1, 0 }, { details = true })
  return marks[1] and marks[1][4].hl_group
end

local function await_steps()
  user.await("the steps", function()
    return vim.bo.buftype == "quickfix"
  end)
  return user.text()
end

function scenarios.list()
  user.open("pipeline.mlir")
  open_list("INVALID .*FAILED nothing")
  user.expect(vim.fn.getline(2), "2  canonicalize       @sum  -2               6  ##====**++++")
  user.expect({ look_of(2) or "", look_of(3), look_of(6) }, { "", "MlirPassUnchanged", "MlirPassBroken" })
  user.expect_words(vim.wo.winbar, "# arith")

  user.go_to("lower-affine")
  user.expect_words(user.hover(), "+3 arith.constant")
  user.expect_words(user.output_of(function()
    user.press("<CR>")
  end, ""), "scf.for")
  vim.cmd.wincmd("h")
  user.expect({ vim.wo.diff, user.text():find("affine.for") ~= nil }, { true, true })
  user.press("q")

  user.go_to("my-narrow")
  user.press("o")
  user.expect_words(vim.fn.getline("."), "After Narrow")
  vim.cmd([[silent %s/f16/f32/]])
  vim.cmd.wincmd("j")
  user.await("the mended dump", function()
    return not user.text():find("INVALID")
  end)
  user.press("q")
  user.expect(vim.fn.winnr("$"), 1)
end

function scenarios.follow()
  user.open("pipeline.mlir")
  user.go_to("scf.for")
  vim.cmd("MlirFollowOp")
  local steps = await_steps()
  user.expect_words(steps, "Introduced by pass 4 (lower-affine)")
  user.expect_words(steps, "Rewritten by pass 5 (convert-scf-to-cf)")
  user.go_to("Made from affine.for")
  user.press("<CR>")
  user.expect({ vim.fn.line("."), vim.trim(vim.fn.getline(".")) }, { 25, "affine.for %arg2 = 0 to 8 {" })
  vim.cmd.lclose()

  user.go_to("arith.addi")
  vim.ui.select = function(items, _, choose)
    choose(vim.iter(items):find(function(item)
      return item.action.title:find("^Follow")
    end))
  end
  user.press("gra")
  user.expect_words(await_steps(), "Removed by pass 2 (canonicalize)")
end

function scenarios.folder()
  local folder = "dumps/builtin_module_no-symbol-name/func_func_f"
  local lines = vim.fn.readfile("dump.mlir")
  vim.fn.mkdir(folder, "p")
  vim.fn.writefile(vim.list_slice(lines, 1, 7), folder .. "/0_0_cse.mlir")
  vim.fn.writefile(vim.list_slice(lines, 8), folder .. "/0_1_canonicalize.mlir")
  user.open(folder .. "/0_0_cse.mlir")
  open_list("canonicalize +@f +%-2")
  user.go_to("canonicalize")
  user.expect_words(user.output_of(function()
    user.press("<CR>")
  end, ""), "return %arg0")
  user.press("qo")
  user.expect(vim.fn.expand("%:t"), "0_1_canonicalize.mlir")
end

function scenarios.no_log()
  user.open("chunks.mlir")
  vim.cmd("MlirPasses")
  user.await_message("this file has no pass dumps")
  vim.cmd("MlirFollowOp")
  user.await_message("no part of an op in a whole pass dump")
end

scenarios[arg[1]]()
